warpjudge_share(${CMAKE_CURRENT_SOURCE_DIR}/held_out test-held-out)
warpjudge_test(advice INSTALLED SOURCES advice_test.c LIBRARIES judge_fixture)
warpjudge_test(cost SOURCES cost_test.c LIBRARIES judge_fixture)
