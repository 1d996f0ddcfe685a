// One job of judge/serve.h, from its message to its result.
#pragma once

#include "catalogue/catalogue.h"
#include "judge/judge.h"

struct problem_sources {
    struct catalogue bundled;
    const char *own_folder; // or NULL. A package there is read for each job, and may be broken
};

// `arrival` is the job's number among all that the judge was given. Fails where the judge declines
// the job, for want of its problem's version.
MUST_USE bool serve_job(struct slot *slot, const struct problem_sources *problems,
                        const cJSON *message, uint64_t arrival, const struct job_observer *observer,
                        struct result *result, struct error *err);
