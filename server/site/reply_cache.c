#include "server/site/reply_cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static void empty(struct cached_reply *slot)
{
    free(TAKE(slot->key));
    free(TAKE(slot->text));
}

const struct cached_reply *reply_cache_find(const struct reply_cache *cache, struct db *db,
                                            const char *key)
{
    const struct cached_reply *slot = &cache->slots[text_hash(key) % REPLY_CACHE_SLOTS];
    bool holds = slot->key && slot->db_changes == db_change_count(db) && !strcmp(slot->key, key);
    return holds ? slot : NULL;
}

const struct cached_reply *reply_cache_put(struct reply_cache *cache, struct db *db,
                                           const char *key, const cJSON *reply, int64_t board_id)
{
    struct cached_reply *slot = &cache->slots[text_hash(key) % REPLY_CACHE_SLOTS];
    empty(slot);
    *slot =
        (struct cached_reply){string_copy(key), json_print(reply), board_id, db_change_count(db)};
    return slot;
}

void reply_cache_clear(struct reply_cache *cache)
{
    for (size_t i = 0; i < REPLY_CACHE_SLOTS; i++) {
        empty(&cache->slots[i]);
    }
}
