// Submissions as people read them. db/queue.h adds and finishes them.
#pragma once

#include "db/db.h"

// What decides who may see a submission.
struct submission_facts {
    int64_t author_id; // 0 where there is no such submission
    bool ranked;
    bool published;
    bool reader_solved; // the reader has solved its problem
};

MUST_USE bool submission_facts(struct db *db, int64_t id, int64_t reader_id,
                               struct submission_facts *facts, struct error *err);
// All that is stored of a Submission, its private parts included.
MUST_USE bool submission_read(struct db *db, int64_t id, cJSON *into, struct error *err);
