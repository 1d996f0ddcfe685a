warpjudge_library(cli_harness SOURCES proxy.c shell.c LIBRARIES site_harness)

foreach(name account backup serving headers help local site_batch submit tools)
  warpjudge_test(cli_${name} SOURCES ${name}.c LIBRARIES cli_harness)
  add_dependencies(test_cli_${name} manual scripted_site)
endforeach()
target_sources(test_cli_headers PRIVATE ${PROJECT_SOURCE_DIR}/cli/headers.c ${PROJECT_SOURCE_DIR}/cli/origins.c)
target_link_libraries(test_cli_headers PRIVATE protocol)
