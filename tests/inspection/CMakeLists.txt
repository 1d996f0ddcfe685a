warpjudge_share(${CMAKE_CURRENT_SOURCE_DIR}/solutions test-inspections)
warpjudge_test(inspect INSTALLED GPU SOURCES inspect_test.c LIBRARIES judge_fixture)
warpjudge_test(findings SOURCES findings_test.c LIBRARIES judge)
