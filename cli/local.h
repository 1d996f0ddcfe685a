// What the commands that judge on this machine share.
#pragma once

#include "base/buffer.h"
#include "cli/command.h"
#include "cli/origins.h"
#include "judge/judge.h"

// Opens the judge that --device names, and says once on standard error if `auto` took the emulator.
MUST_USE bool local_open_judge(const struct invocation *invocation, struct judge **judge,
                               struct error *err);
// Loads the problem that the first operand names, and any --sizes, which it checks.
MUST_USE bool local_read_problem(const struct invocation *invocation, struct problem **problem,
                                 cJSON **sizes, struct error *err);
// Reads a source file, or standard input for "-", up to SOURCE_MAX_BYTES. UTF-16 with a byte-order
// mark becomes UTF-8.
MUST_USE bool local_read_source(const char *path, struct buffer *source, struct error *err);
// The same for a solution, into which it joins any local headers. `folders` is as in cli/headers.h.
MUST_USE bool local_read_solution(const char *path, const char *const *folders,
                                  struct joined_source *source, struct error *err);
// judge_run, and twice more while the verdict is our own failure.
MUST_USE struct result local_run(struct judge *judge, const struct job *job,
                                 const struct job_observer *observer);
// Adds a cause or a warning to the job's result, where one can be found.
void local_examine(struct judge *judge, const struct job *job, struct result *result);
