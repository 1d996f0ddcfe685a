warpjudge_library(compiling SOURCES compiling.c LIBRARIES compiler PkgConfig::CMOCKA)
warpjudge_test(compiler INSTALLED SOURCES compiler_test.c LIBRARIES compiling scratch)
warpjudge_test(compiler_features SOURCES features_test.c LIBRARIES compiling scratch)
warpjudge_test(compiler_limits SOURCES limits_test.c LIBRARIES compiling)
warpjudge_test(compiler_messages SOURCES messages_test.c LIBRARIES compiling)

add_executable(bench_compiler)
warpjudge_configure(bench_compiler SOURCES bench.c LIBRARIES compiling)
set_target_properties(bench_compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
