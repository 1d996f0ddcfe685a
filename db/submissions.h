// Submissions as people read them. db/queue.h adds and finishes them.
#pragma once

#include "db/db.h"

// What decides who may see a submission.
struct submission_facts {
    int64_t author_id; // 0 where there is no such submission
    bool ranked;
    bool published;
    bool reader_solved; // the reader has solved its problem
    int64_t event_id;   // of an entry
    bool reader_on_team;
    bool reader_on_staff;
    char problem[128]; // or empty
};

MUST_USE bool submission_facts(struct db *db, int64_t id, int64_t reader_id,
                               struct submission_facts *facts, struct error *err);
// All that is stored of a Submission, its private parts included.
MUST_USE bool submission_read(struct db *db, int64_t id, cJSON *into, struct error *err);
// Walks through a person's submissions: start with a *cursor of 0, which is 0 again after the last.
MUST_USE bool submission_read_next(struct db *db, int64_t user_id, int64_t *cursor, cJSON *into,
                                   struct error *err);

struct history_filter {
    int64_t user_id;
    const char *problem; // or NULL
    const char *kind;    // or NULL
    int64_t before_id;
    int64_t limit;
};

// Adds `submissions`, newest first, and `next_before`.
MUST_USE bool submissions_history(struct db *db, const struct history_filter *filter, cJSON *into,
                                  struct error *err);
// Adds `attempt`, if the person has submitted this very source for practice: the latest that was
// accepted, or else the latest.
MUST_USE bool submission_of_source(struct db *db, int64_t user_id, const char *problem,
                                   const char *source, cJSON *into, struct error *err);
// Adds `total` and `submissions`: the unfinished ones, in the order of their turns.
MUST_USE bool submissions_unfinished(struct db *db, struct page page, cJSON *into,
                                     struct error *err);
// Adds `kinds`: that of each unfinished submission of the person's.
MUST_USE bool submissions_unfinished_kinds(struct db *db, int64_t user_id, cJSON *into,
                                           struct error *err);
// Adds `solutions`.
MUST_USE bool submissions_published(struct db *db, const char *problem, bool with_notes,
                                    struct page page, cJSON *into, struct error *err);

// A NULL text undoes each of these. They fail with ERROR_CONFLICT where it belongs on no board.
MUST_USE bool submission_publish(struct db *db, int64_t id, const char *note, struct error *err);
MUST_USE bool submission_disqualify(struct db *db, int64_t id, const char *reason,
                                    struct error *err);
