// The `examine` job that follows a verdict, and what becomes of its result.
#pragma once

#include "protocol/job.h"
#include "protocol/result.h"

// Whether an examination could add to this result of a job of that kind.
bool result_wants_examining(enum job_kind kind, const struct result *result);
// What an `examine` job is told of the result, as its `judged`. The caller owns it.
MUST_USE cJSON *result_for_examining(const struct result *result);
