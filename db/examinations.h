// What is added to a submission's result after its verdict.
#pragma once

#include "db/db.h"

// Practice and trials are examined. An entry is if its event shows causes, and a rerun never.
MUST_USE bool examination_is_allowed(struct db *db, int64_t submission_id, bool *allowed,
                                     struct error *err);
// Adds the members of a JSON object, unless the result with that seed is gone or replaced.
MUST_USE bool examination_store(struct db *db, int64_t submission_id, int64_t seed,
                                const char *members, struct error *err);
