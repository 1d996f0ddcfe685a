// Jobs that nobody's verdict waits on. One starts only on a judge that has no real job,
// and is cancelled when one comes. They are never queued, stored or charged.
#pragma once

#include <sys/queue.h>

#include "protocol/job.h"
#include "protocol/result.h"

struct dispatch;

// `result` is NULL where the job was cancelled, lost or declined, or the judge failed at it. It
// must not call the dispatcher.
typedef void idle_ending(void *context, const struct result *result);

struct idle_request {
    const struct job *job;
    const char *device; // the model that must do it, NULL for any GPU, or "" for any judge
    int64_t user_id; // whose earlier idle job of this kind it replaces, or on a worker awaits; or 0
    idle_ending *on_end;
    void *context;
    // The address of the worker that must do it, "" for the server's own host, or NULL for any.
    const char *host;
};

struct idle_jobs {
    LIST_HEAD(, idle_job) list;
    int64_t started;
};

// False where no suitable judge is idle. Otherwise `on_end` is called once, in a later turn.
MUST_USE bool idle_start(struct dispatch *dispatch, const struct idle_request *request);
// Ends them all now, with no results.
void idle_end_all(struct dispatch *dispatch);

// For remote.c: takes a worker's `idle_end`, and ends the jobs of which none has come in time.
void idle_hear_host(struct dispatch *dispatch, const char *address, const cJSON *message);
void idle_sweep(struct dispatch *dispatch);
// For the dispatcher: takes a supervisor's message, if its owner is an idle job.
bool idle_hear(struct dispatch *dispatch, const void *owner, const cJSON *message);
