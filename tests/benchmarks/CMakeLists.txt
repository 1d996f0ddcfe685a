# The parts of warpjudge-bench. A program that one needs is a warpjudge_helper named bench_NAME.
warpjudge_share(${CMAKE_CURRENT_SOURCE_DIR}/parts benchmarks)

# One folder below the root, where they find the problems as warpjudge does.
foreach(name calls causes deleting dispatch limits site)
  add_executable(bench_${name})
  warpjudge_configure(bench_${name} SOURCES ${name}.c
                      LIBRARIES $<IF:$<IN_LIST:${name},calls$<SEMICOLON>causes>,judge,server>)
  set_target_properties(bench_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  warpjudge_install(TARGETS bench_${name} DESTINATION tests)
endforeach()
target_link_options(bench_site PRIVATE LINKER:--wrap=poll)
