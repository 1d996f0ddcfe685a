# The real server around a scripted worker.
add_executable(scripted_site)
warpjudge_configure(scripted_site SOURCES scripted_script.c scripted_site.c scripted_worker.c
                    LIBRARIES server)
set_target_properties(scripted_site PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

warpjudge_library(site_harness SOURCES client.c harness.c schema.c
                  LIBRARIES base scratch PkgConfig::CMOCKA PkgConfig::CURL)

warpjudge_library(event_harness SOURCES events.c peers.c LIBRARIES site_harness server)

# Every other file here is a test against that site.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER files EXCLUDE REGEX "^(scripted_.*|client|harness|schema|events|peers|end_to_end)\\.c$")
foreach(file ${files})
  get_filename_component(name ${file} NAME_WE)
  warpjudge_test(server_${name} SOURCES ${name}.c LIBRARIES event_harness site_harness server)
  add_dependencies(test_server_${name} scripted_site)
endforeach()
add_dependencies(test_server_admin warpjudge)

warpjudge_test(server_end_to_end INSTALLED SOURCES end_to_end.c LIBRARIES site_harness)
add_dependencies(test_server_end_to_end warpjudge)
set(submitted ${PROJECT_SOURCE_DIR}/tests/cases/vector-add.plain.accepted.cu)
configure_file(${submitted} ${PROJECT_BINARY_DIR}/tests COPYONLY)
warpjudge_install(FILES ${submitted} DESTINATION tests)
