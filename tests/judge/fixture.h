// One real judge for a group of tests, on the device that $WARPJUDGE_TEST_DEVICE names.
#pragma once

#include "judge/judge.h"
#include "tests/test.h"

// A group's set-up and tear-down. The state is a struct judge.
int fixture_open_judge(void **state);
int fixture_close_judge(void **state);

// The text of a file under share/warpjudge, which the caller frees.
char *fixture_read(const char *relative_path);
// The caller owns the result. `job` needs no problem or source.
cJSON *fixture_judge(struct judge *judge, const char *slug, const char *source, struct job job,
                     const struct job_observer *observer);
void assert_verdict(const cJSON *result, const char *verdict);
