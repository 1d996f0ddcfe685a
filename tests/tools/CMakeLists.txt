warpjudge_share(${CMAKE_CURRENT_SOURCE_DIR}/solutions test-tools)
warpjudge_test(tools_reading SOURCES reading_test.c LIBRARIES judge scratch)
warpjudge_test(tools INSTALLED GPU SOURCES tools_test.c LIBRARIES judge_fixture)
warpjudge_test(standalone INSTALLED SOURCES standalone_test.c LIBRARIES checker judge_fixture scratch)
