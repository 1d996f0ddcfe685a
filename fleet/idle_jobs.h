// The idle jobs that the server has sent straight to this host. The broker's queue never holds one,
// and nothing is repeated: the server gives up on one of which it hears no end.
#pragma once

#include "fleet/claimed_jobs.h"

struct host_idle_jobs {
    LIST_HEAD(, host_idle_job) list;
};

// Takes an `idle` message. The job is returned unless its judge is idle and has its problem.
void host_idle_start(struct host_idle_jobs *jobs, struct claimed_jobs *claims,
                     const cJSON *message);
// Takes a supervisor's message, if its owner is one of these.
bool host_idle_hear(struct host_idle_jobs *jobs, struct channel *channel, const void *owner,
                    const cJSON *message);
// After the supervisor has stopped.
void host_idle_free(struct host_idle_jobs *jobs);
