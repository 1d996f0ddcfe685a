warpjudge_library(cli_harness SOURCES proxy.c shell.c LIBRARIES site_harness)

foreach(name account backup serving help local submit tools)
  warpjudge_test(cli_${name} SOURCES ${name}.c LIBRARIES cli_harness)
  add_dependencies(test_cli_${name} manual scripted_site)
endforeach()
