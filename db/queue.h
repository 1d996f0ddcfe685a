// The durable queue. A submission is in it from its acknowledgement until its one verdict.
#pragma once

#include "db/boards.h"
#include "protocol/job.h"
#include "protocol/verdict.h"

#define QUEUE_MAX_JOBS 5000
#define QUEUE_MAX_JOBS_EACH 100
#define QUEUE_DEVICE_BYTES 128

// Only practice reaches the boards.
enum purpose {
    PURPOSE_PRACTICE,
    PURPOSE_TRIAL, // a warm-up, or staff trying a private problem
    PURPOSE_ENTRY, // in a contest or a screen
    PURPOSE_FINAL, // these two are reruns of an entry, which nobody reads by themselves
    PURPOSE_REJUDGE,
    PURPOSE_SITE, // its own job for a board, which belongs to user 0
};

const char *purpose_name(enum purpose purpose);

struct new_submission {
    int64_t user_id;
    const char *kind;
    const char *problem; // or NULL
    enum language language;
    const char *source;
    const char *options;         // a JSON object: the other members of its job
    const char *copy_of;         // the name of a solution in the problem's package, or NULL
    const char *idempotency_key; // or NULL
    const char *request_hash;    // with a key: what tells a repeat from another request
    int64_t created_ms;
    enum purpose purpose;
    int64_t entrant_id; // of an entry
    bool automatic;     // sent by the site itself, and so never refused
    const char *device; // the model that must judge it, or NULL; an entry takes its event's
};

// Yields the id of an earlier submission with this person's key, or 0. Fails with ERROR_CONFLICT if
// that was another request.
MUST_USE bool queue_find_repeat(struct db *db, const struct new_submission *submission, int64_t *id,
                                struct error *err);
// Fails with ERROR_TOO_MANY where the queue, or the person's share of it, is full. Entries have
// room of their own. The site's own jobs wait with the reruns.
MUST_USE bool queue_add(struct db *db, const struct new_submission *submission, int64_t *id,
                        struct error *err);
MUST_USE bool queue_add_rerun(struct db *db, int64_t original_id, enum purpose purpose,
                              int64_t now_ms, struct error *err);

// Call after changing the `attempts` of a comparison that waits.
MUST_USE bool queue_note_languages(struct db *db, int64_t id, struct error *err);
// Adds `jobs`: the `id`, `device` and `languages` of each of the site's own that waits for a judge
// with more than the default language.
MUST_USE bool queue_list_site_jobs_by_need(struct db *db, cJSON *into, struct error *err);

// The right to finish a job. A waiting job is finished with an `attempt` of 0.
struct lease {
    int64_t submission_id;
    int64_t attempt;
    int64_t user_id;
    int64_t created_ms;
    int64_t faults;     // of ours, in earlier attempts
    int64_t cost_model; // of the judge that gave its result, or 0
    unsigned languages; // that its judge must have
    bool for_event;
    bool charged;                    // its time counts as its author's, unlike a rerun's
    bool alone;                      // it must have a judge to itself
    bool anywhere;                   // any judge will do, even the emulator beside a GPU
    char device[QUEUE_DEVICE_BYTES]; // the model that it is pinned to, or ""
};

// Adds what a judge of this model and these languages can take to an array of `pins`: the jobs that
// name the model, those that run anywhere, and if `unpinned` those that name none.
void queue_pins_add(cJSON *pins, const char *device, unsigned languages, bool unpinned);

// The jobs that there is room for.
struct queue_room {
    const cJSON *pins; // NULL for those in the default language that name no model
    bool only_people;  // none for the site's own jobs
    int64_t now_ms;
};

// Takes the job whose turn it is among those, into a zeroed job that the caller frees in any case.
// Where there is none, the lease's `submission_id` is 0. The caller charges for its time: see
// db/fair_share.h.
MUST_USE bool queue_take(struct db *db, struct queue_room room, struct lease *lease,
                         struct job *job, struct error *err);

struct outcome {
    enum verdict verdict;
    const char *result;            // the JSON text
    const char *report;            // a profile's, in base64; or NULL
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
// Puts the job back in its place, with the lease's `faults` and `alone`.
MUST_USE bool queue_put_back(struct db *db, const struct lease *lease, struct error *err);
// Notes that a running job is cancelled, for queue_recover.
MUST_USE bool queue_mark_cancelled(struct db *db, const struct lease *lease, struct error *err);
// Puts back every running job, as after a restart. Adds `cancelled`: the ids of those that must be
// finished instead of judged.
MUST_USE bool queue_recover(struct db *db, cJSON *into, struct error *err);

MUST_USE bool queue_count_waiting(struct db *db, int64_t *count, struct error *err);
// 1 is next. Yields 0 unless the job waits.
MUST_USE bool queue_position(struct db *db, int64_t id, int64_t *position, struct error *err);

struct queue_place {
    int64_t submission_id;
    int64_t position;
};

// The same for every waiting job but the reruns, which come last, by rising id. The caller frees
// them.
MUST_USE bool queue_places(struct db *db, struct queue_place **places, size_t *count,
                           struct error *err);
int queue_compare_places(const void *a, const void *b);
