// Keeps a worker running, hands it the queue's jobs one at a time, and records what it finds.
//
// A judge_error, or a worker that dies, falls silent or talks nonsense, is our fault: the job is
// tried twice more before judge_error becomes its verdict. A result that the database cannot take
// is kept, and offered again.
#pragma once

#include "db/queue.h"
#include "server/server.h"
#include "server/worker.h"

enum judge_state {
    JUDGE_DOWN,
    JUDGE_STARTING,
    JUDGE_UP,
};

// Where an unfinished submission stands.
struct live {
    int64_t queue_position; // 0 once it runs
    char stage[16];
    int64_t done;
    int64_t total;
};

struct running_job {
    struct lease lease; // its submission_id is 0 where there is no job
    cJSON *message;
    struct live live;
    struct buffer output;
    bool cancelled;
    cJSON *result; // not yet recorded
};

// Others may read these fields. Times are monotonic.
struct dispatch {
    struct db *db;
    const struct server_settings *settings;
    void (*on_change)(void *context); // something that dispatch_live or `job` shows has changed
    void *context;

    struct worker worker;
    enum judge_state state;
    cJSON *ready;         // the last `ready` message; NULL before the first
    struct error trouble; // why the judge went down
    int64_t deadline_ms;  // to restart a judge that is down, or give up on a silent one
    int64_t backoff_ms;
    struct running_job job;

    struct queue_place *places;
    size_t place_count;
    int64_t database_retry_ms; // 0 unless the database has failed

    uint64_t restarts;
    uint64_t retries;
    uint64_t verdicts[VERDICT_COUNT];
};

MUST_USE bool dispatch_start(struct dispatch *dispatch, struct db *db,
                             const struct server_settings *settings, void (*on_change)(void *),
                             void *context, struct error *err);
// A job that is running stays in the queue, for the next start.
void dispatch_stop(struct dispatch *dispatch);

// Call with the events that worker_watch asked for, and at the deadline. Fails, with the reason,
// only if no worker has ever been ready.
MUST_USE bool dispatch_turn(struct dispatch *dispatch, short events, struct error *err);
int64_t dispatch_deadline_ms(const struct dispatch *dispatch);

// Call after adding to the queue.
void dispatch_queue_changed(struct dispatch *dispatch);
// Call after deleting a person.
void dispatch_forget_user(struct dispatch *dispatch, int64_t user_id);
// Does nothing to a finished submission.
MUST_USE bool dispatch_cancel(struct dispatch *dispatch, int64_t id, struct error *err);
// False where the submission is not in the queue.
bool dispatch_live(const struct dispatch *dispatch, int64_t id, struct live *live);
// Adds `judges`, with what only admins see if `in_full`.
void dispatch_describe(const struct dispatch *dispatch, bool in_full, cJSON *into);
