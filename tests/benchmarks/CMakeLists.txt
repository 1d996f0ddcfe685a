# The parts of warpjudge-bench. A program that one needs is a warpjudge_helper named bench_NAME.
warpjudge_share(${CMAKE_CURRENT_SOURCE_DIR}/parts benchmarks)

# One folder below the root, where it finds the problems as warpjudge does.
add_executable(bench_site)
warpjudge_configure(bench_site SOURCES site.c LIBRARIES server)
set_target_properties(bench_site PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
install(TARGETS bench_site DESTINATION tests)
