add_executable(warpjudge)
warpjudge_configure(warpjudge SOURCES main.c options.c LIBRARIES base)
set_target_properties(warpjudge PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS warpjudge DESTINATION bin)
