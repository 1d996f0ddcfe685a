# The real server around a scripted worker.
add_executable(scripted_site)
warpjudge_configure(scripted_site SOURCES scripted_site.c scripted_worker.c LIBRARIES server)
set_target_properties(scripted_site PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

warpjudge_library(site_harness SOURCES client.c harness.c schema.c
                  LIBRARIES base PkgConfig::CMOCKA PkgConfig::CURL)

foreach(name accounts admin boards http practice queue routes tracks)
  warpjudge_test(server_${name} SOURCES ${name}.c LIBRARIES site_harness server)
  add_dependencies(test_server_${name} scripted_site)
endforeach()
add_dependencies(test_server_admin warpjudge)
