warpjudge_test(mutants SOURCES mutants_test.c LIBRARIES judge)
warpjudge_test(fingerprint SOURCES fingerprint_test.c LIBRARIES mutation compiling)
warpjudge_test(mutate SOURCES command_test.c LIBRARIES cli_harness)
add_dependencies(test_mutate warpjudge)
