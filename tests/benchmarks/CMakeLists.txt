# The parts of warpjudge-bench. A program that one needs is a warpjudge_helper named bench_NAME.
warpjudge_share(${CMAKE_CURRENT_SOURCE_DIR}/parts benchmarks)
