// The starters that each candidate was given.
#pragma once

#include "db/db.h"
#include "protocol/language.h"

struct starter_key {
    int64_t entrant_id;
    const char *problem;
    enum language language;
};

MUST_USE bool starter_save(struct db *db, struct starter_key key, const char *source,
                           struct error *err);
// Yields NULL where none is stored. Otherwise it has `source`, unless that was the empty solve.
MUST_USE bool starter_find(struct db *db, struct starter_key key, cJSON **found, struct error *err);
// Adds `problems`: those that have a starter with no `source`.
MUST_USE bool starters_list_unwritten(struct db *db, cJSON *into, struct error *err);
MUST_USE bool starters_write_in(struct db *db, const char *problem, const char *source,
                                struct error *err);
// Yields 0 for a submission that is no event's.
MUST_USE bool submission_entrant(struct db *db, int64_t submission_id, int64_t *entrant_id,
                                 struct error *err);
