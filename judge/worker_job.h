// One job of a worker, from its message to its result.
#pragma once

#include "judge/judge.h"
#include "package/catalogue.h"

// The caller owns the result. `arrival` is the job's number among all that the worker was given.
// NULL, with the reason, where the worker declines it for want of its problem's version.
MUST_USE cJSON *worker_job_judge(struct judge *judge, const struct catalogue *catalogue,
                                 const cJSON *message, uint64_t arrival,
                                 const struct job_observer *observer, struct error *reason);
