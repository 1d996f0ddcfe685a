warpjudge_share(${CMAKE_CURRENT_SOURCE_DIR}/programs test-triton)
warpjudge_test(triton INSTALLED SOURCES triton_test.c LIBRARIES judge_fixture scratch)
set_tests_properties(triton PROPERTIES SKIP_RETURN_CODE 77)
