warpjudge_test(hosts_toolchain SOURCES toolchain_test.c LIBRARIES host scratch)
warpjudge_test(hosts_gpus SOURCES gpus_test.c LIBRARIES judge)

add_library(stand_in_driver MODULE)
warpjudge_configure(stand_in_driver UNSANITIZED SOURCES stand_in.c stand_in_rest.c
                    LIBRARIES cuda_headers ${CMAKE_DL_LIBS})
add_dependencies(stand_in_driver warpjudge)
add_test(NAME hosts_layouts
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layouts $<TARGET_FILE:warpjudge>
                 $<TARGET_FILE:stand_in_driver> ${WARPJUDGE_NVCC})
set_tests_properties(hosts_layouts PROPERTIES SKIP_RETURN_CODE 77)
