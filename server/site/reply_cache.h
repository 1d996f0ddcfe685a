// Replies that are the same for everybody, kept as text until anything in the database changes.
#pragma once

#include "db/db.h"

#define REPLY_CACHE_SLOTS 256

struct cached_reply {
    char *key;
    char *text;
    int64_t board_id;
    int64_t db_changes;
};

// Starts zeroed.
struct reply_cache {
    struct cached_reply slots[REPLY_CACHE_SLOTS];
};

// NULL where there is none that still holds.
const struct cached_reply *reply_cache_find(const struct reply_cache *cache, struct db *db,
                                            const char *key);
// It may take the place of another.
const struct cached_reply *reply_cache_put(struct reply_cache *cache, struct db *db,
                                           const char *key, const cJSON *reply, int64_t board_id);
void reply_cache_clear(struct reply_cache *cache);
