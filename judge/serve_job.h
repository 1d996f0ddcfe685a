// One job of a judge, from its message to its result.
#pragma once

#include "catalogue/catalogue.h"
#include "judge/judge.h"

// The caller owns the result. `arrival` is the job's number among all that the judge was given.
// NULL, with the reason, where the judge declines it for want of its problem's version.
MUST_USE cJSON *serve_job(struct slot *slot, const struct catalogue *catalogue,
                          const cJSON *message, uint64_t arrival,
                          const struct job_observer *observer, struct error *reason);
