warpjudge_test(advice INSTALLED SOURCES advice_test.c LIBRARIES judge_fixture)
warpjudge_test(cost SOURCES cost_test.c LIBRARIES judge_fixture)
