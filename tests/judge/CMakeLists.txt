warpjudge_share(${PROJECT_SOURCE_DIR}/tests/cases test-cases)
warpjudge_share(${CMAKE_CURRENT_SOURCE_DIR}/programs test-programs)
warpjudge_library(judge_fixture SOURCES fixture.c LIBRARIES judge PkgConfig::CMOCKA)

# On the real device, whichever it is.
warpjudge_test(cases INSTALLED SOURCES cases_test.c LIBRARIES judge_fixture)
warpjudge_test(judge INSTALLED SOURCES judge_test.c LIBRARIES judge_fixture scratch)
warpjudge_test(groups INSTALLED SOURCES groups_test.c LIBRARIES judge_fixture)
warpjudge_test(rivals INSTALLED GPU SOURCES rivals_test.c LIBRARIES judge_fixture)
warpjudge_test(relay INSTALLED GPU SOURCES relay_test.c LIBRARIES judge_fixture)
warpjudge_test(serve INSTALLED SOURCES serve_test.c LIBRARIES judge_fixture scratch)
add_dependencies(test_serve warpjudge)
warpjudge_test(verify INSTALLED SOURCES verify_test.c LIBRARIES judge_fixture scratch)

warpjudge_test(slots SOURCES slots_test.c LIBRARIES judge scratch)
warpjudge_test(pool SOURCES pool_test.c LIBRARIES service)
warpjudge_test(requests SOURCES requests_test.c LIBRARIES judge service)
warpjudge_test(samples SOURCES samples_test.c LIBRARIES judge)
warpjudge_test(timeline SOURCES timeline_test.c LIBRARIES service)
