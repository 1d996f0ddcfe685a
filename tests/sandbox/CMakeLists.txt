warpjudge_helper(test-probe UNSANITIZED SOURCES probe.c probe_neighbours.c
                 LIBRARIES sandbox_confine Threads::Threads)
warpjudge_helper(test-probe-sanitized SOURCES probe.c probe_neighbours.c
                 LIBRARIES sandbox_confine Threads::Threads)

warpjudge_test(sandbox INSTALLED SOURCES sandbox_test.c probing.c isolation_test.c limits_test.c
               lifetime_test.c neighbour_test.c LIBRARIES sandbox scratch PkgConfig::SECCOMP)
add_dependencies(test_sandbox test-probe test-probe-sanitized)
warpjudge_test(own_time SOURCES own_time_test.c LIBRARIES sandbox)
