// One real judge for a group of tests, on the device that $WARPJUDGE_TEST_DEVICE names.
#pragma once

#include "judge/judge.h"
#include "tests/test.h"

// A group's set-up and tear-down. The state is a struct judge.
int fixture_open_judge(void **state);
int fixture_close_judge(void **state);

// Runs the tests for any device, and then those that need a GPU. The argument "any" or "gpu" picks
// one group, and any other, such as "cutlass*", picks tests by name. With "gpu" the exit status is
// 77, which ctest reports as skipped, unless every test could run.
#define FIXTURE_MAIN(argc, argv, any, gpu)                                                         \
    fixture_main((argc) > 1 ? (argv)[1] : "*", any, ARRAY_COUNT(any), gpu, ARRAY_COUNT(gpu))
int fixture_main(const char *choice, const struct CMUnitTest *any, size_t any_count,
                 const struct CMUnitTest *gpu, size_t gpu_count);
void skip_unless(bool possible);
void skip_without_gpu(const struct judge *judge);

// The text of a file under share/warpjudge, which the caller frees.
char *fixture_read(const char *relative_path);
// The caller owns the result. `job` needs no problem or source.
cJSON *fixture_judge(struct judge *judge, const char *slug, const char *source, struct job job,
                     const struct job_observer *observer);
void assert_verdict(const cJSON *result, const char *verdict);
