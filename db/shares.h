// Playground programs that are kept under a link.
#pragma once

#include "db/db.h"

struct share {
    const char *code;
    int64_t user_id;
    int64_t created_ms;
    const char *options; // a JSON object
    const char *source;
};

MUST_USE bool share_insert(struct db *db, const struct share *share, struct error *err);
// Fails with ERROR_NOT_FOUND.
MUST_USE bool share_read(struct db *db, const char *code, cJSON *into, struct error *err);
// Walks through a person's shares: start with a *cursor of 0, which is 0 again after the last.
MUST_USE bool share_read_next(struct db *db, int64_t user_id, int64_t *cursor, cJSON *into,
                              struct error *err);
