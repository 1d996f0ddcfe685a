// Runs a group of tests on kernels/behaviour.cu twice: optimised, and as nvcc -G builds it.
#pragma once

#include "base/memory.h"
#include "tests/emulator/rig.h"
#include "tests/test.h"

static const char *build_under_test;

// More threads than a small machine has cores, so that blocks really overlap.
static inline struct rig rig_of_behaviour(void)
{
    struct rig rig = rig_new(3);
    rig_load(&rig, build_under_test);
    return rig;
}

#define RUN_ON_BOTH_BUILDS(tests)                                                                  \
    __extension__({                                                                                \
        build_under_test = "behaviour";                                                            \
        int failed_ = cmocka_run_group_tests_name("optimised", tests, NULL, NULL);                 \
        build_under_test = "behaviour_debug";                                                      \
        failed_ + cmocka_run_group_tests_name("debug", tests, NULL, NULL);                         \
    })

// Launches `name` from the variable `rig`, along one axis.
#define LAUNCH(name, blocks, threads, ...)                                                         \
    rig_run(&rig, (struct rig_launch){name, {blocks}, {threads}, .arguments = {__VA_ARGS__}})

#define assert_ran(launch)                                                                         \
    do {                                                                                           \
        if (launch) {                                                                              \
            fail_msg("%s", rig.report.message);                                                    \
        }                                                                                          \
    } while (0)
