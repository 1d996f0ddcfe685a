warpjudge_test(advice INSTALLED SOURCES advice_test.c LIBRARIES judge_fixture)
