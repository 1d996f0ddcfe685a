// The candidates of screens, and their clocks. A candidate's id is that of their entrant.
#pragma once

#include "db/entrants.h"

#define NOTES_MAX_EACH 200

// A time that has not come about is 0.
struct sitting {
    int64_t id; // 0 where there is no such candidate
    int64_t user_id;
    int64_t event_id;
    bool revoked;
    int64_t expires_ms;
    bool preview;
    bool ran_out;
    int64_t extra_ms;
    int64_t paused_ms; // from an end to its reopening, which the clock does not count
    int64_t opened_ms;
    int64_t started_ms;
    int64_t ends_ms;
    int64_t finished_ms;
};

struct new_candidate {
    const char *name;
    const char *email; // or NULL
    bool preview;
    int64_t created_ms;
    int64_t expires_ms;
    const char *link_hash;
};

// In the intake's transaction.
MUST_USE bool candidate_insert(struct db *db, struct intake *intake,
                               const struct new_candidate *candidate, int64_t *id,
                               struct error *err);
// Ends any link that they have. A NULL hash gives no other.
MUST_USE bool candidate_set_link(struct db *db, int64_t id, const char *hash, int64_t now_ms,
                                 struct error *err);
// Stores its `extra_ms`, `paused_ms`, `expires_ms` and `finished_ms`.
MUST_USE bool sitting_save_clock(struct db *db, const struct sitting *sitting, int64_t now_ms,
                                 struct error *err);
// NULL leaves either as it is, and an empty email removes it.
MUST_USE bool candidate_correct(struct db *db, int64_t id, const char *name, const char *email,
                                struct error *err);
// `decision` is NULL for none.
MUST_USE bool candidate_decide(struct db *db, int64_t id, const char *decision, const char *author,
                               int64_t now_ms, struct error *err);
// Adds `candidates`: the `name` and any `email` of each, but for the previews.
MUST_USE bool candidates_list_names(struct db *db, int64_t screen_id, cJSON *into,
                                    struct error *err);
// Yields `name`, any `email` and `event_id` of the candidate who sent the submission, or NULL.
MUST_USE bool candidate_of_submission(struct db *db, int64_t submission_id, cJSON **candidate,
                                      struct error *err);
// Leaves nothing of them in the database's files.
MUST_USE bool candidate_erase(struct db *db, const struct sitting *sitting, struct error *err);
// Adds what is stored of a Candidate.
MUST_USE bool candidate_read(struct db *db, int64_t id, bool blind, cJSON *into, struct error *err);
// Adds what is stored of a Sitting, but for its lists.
MUST_USE bool sitting_read(struct db *db, int64_t id, cJSON *into, struct error *err);

// By the candidate's id or their user's; the other is 0.
MUST_USE bool sitting_find(struct db *db, int64_t id, int64_t user_id, struct sitting *sitting,
                           struct error *err);
// Whether the problem is of the screen of the candidate with that user, or is its warm-up.
MUST_USE bool sitting_has_problem(struct db *db, int64_t user_id, const char *slug, bool *has,
                                  struct error *err);
// These two yield one, or none: whose time has run out, and whose retention has.
MUST_USE bool sitting_find_overdue(struct db *db, int64_t now_ms, struct sitting *sitting,
                                   struct error *err);
MUST_USE bool sitting_find_stale(struct db *db, int64_t now_ms, struct sitting *sitting,
                                 struct error *err);
// Only the first call of each of these two counts. The first candidate to start fixes the staff's
// times.
MUST_USE bool sitting_open(struct db *db, int64_t id, int64_t now_ms, struct error *err);
MUST_USE bool sitting_start(struct db *db, int64_t id, int64_t now_ms, struct error *err);
// Ends it now, or at its end if that has passed, and records a long write of its drafts.
MUST_USE bool sitting_finish(struct db *db, const struct sitting *sitting, int64_t now_ms,
                             struct error *err);

// Gives each running sitting its part of a span in which its screen's device did not judge.
// `devices` is a JSON array of those that did.
MUST_USE bool sittings_credit(struct db *db, int64_t from_ms, int64_t to_ms, const char *devices,
                              struct error *err);
// The moment up to which the clocks are right. It is written only while a sitting runs.
MUST_USE bool sittings_set_accounted(struct db *db, int64_t ms, struct error *err);
MUST_USE bool sittings_get_accounted(struct db *db, int64_t *ms, struct error *err);

// Adds the members of the new Note. Fails with ERROR_TOO_MANY.
MUST_USE bool note_insert(struct db *db, int64_t id, const char *author, const char *text,
                          int64_t now_ms, cJSON *into, struct error *err);
// Adds `notes`.
MUST_USE bool notes_list(struct db *db, int64_t id, cJSON *into, struct error *err);
