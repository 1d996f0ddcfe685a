// The durable queue. A submission is in it from its acknowledgement until its one verdict.
#pragma once

#include "db/boards.h"
#include "protocol/verdict.h"

#define QUEUE_MAX_JOBS 5000
#define QUEUE_MAX_JOBS_EACH 100

// Only practice reaches the boards.
enum purpose {
    PURPOSE_PRACTICE,
    PURPOSE_TRIAL, // a warm-up, or staff trying a private problem
    PURPOSE_ENTRY, // in a contest or a screen
    PURPOSE_FINAL, // these two are reruns of an entry, which nobody reads by themselves
    PURPOSE_REJUDGE,
};

const char *purpose_name(enum purpose purpose);

struct new_submission {
    int64_t user_id;
    const char *kind;
    const char *problem; // or NULL
    const char *source;
    const char *options;         // a JSON object: the other members of its job
    const char *idempotency_key; // or NULL
    const char *request_hash;    // with a key: what tells a repeat from another request
    int64_t created_ms;
    enum purpose purpose;
    int64_t entrant_id; // of an entry
    bool automatic;     // sent by the site itself, and so never refused
};

// Yields the id of an earlier submission with this person's key, or 0. Fails with ERROR_CONFLICT if
// that was another request.
MUST_USE bool queue_find_repeat(struct db *db, const struct new_submission *submission, int64_t *id,
                                struct error *err);
// Fails with ERROR_TOO_MANY where the queue, or the person's share of it, is full. Entries have
// room of their own.
MUST_USE bool queue_add(struct db *db, const struct new_submission *submission, int64_t *id,
                        struct error *err);
MUST_USE bool queue_add_rerun(struct db *db, int64_t original_id, enum purpose purpose,
                              int64_t now_ms, struct error *err);

// The right to finish a job. A waiting job is finished with an `attempt` of 0.
struct lease {
    int64_t submission_id;
    int64_t attempt;
    int64_t user_id;
    int64_t faults; // of ours, in earlier attempts
    bool for_event;
};

// Takes the job whose turn it is, and yields its `job` message, or NULL where none waits.
MUST_USE bool queue_take(struct db *db, struct lease *lease, cJSON **job, struct error *err);

struct outcome {
    enum verdict verdict;
    const char *result;            // the JSON text
    const char *device;            // or NULL
    double time_us;                // or 0
    const struct board_key *board; // NULL unless it is fit to rank
    int64_t finished_ms;
    double floor_us; // or 0
    int64_t passed;
    int64_t total; // 0 where no case was tried
};

// These two fail with ERROR_CONFLICT if the job is finished, deleted or in other hands.
MUST_USE bool queue_finish(struct db *db, const struct lease *lease, const struct outcome *outcome,
                           struct error *err);
// Puts the job back in its place, with one more fault.
MUST_USE bool queue_retry(struct db *db, const struct lease *lease, struct error *err);
// Puts back every running job, as after a restart.
MUST_USE bool queue_recover(struct db *db, struct error *err);

struct queue_place {
    int64_t submission_id;
    int64_t position; // 1 is next
};

// The waiting jobs, by rising id. The caller frees them.
MUST_USE bool queue_places(struct db *db, struct queue_place **places, size_t *count,
                           struct error *err);
