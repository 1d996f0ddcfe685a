// The standings that scoreboards showed last. Everybody in a contest asks for the same ones, so the
// requests that wait together are answered from one computation. Any thread may use it.
#pragma once

#include <pthread.h>

#include "server/events/standings.h"

#define STANDINGS_CACHE_SLOTS 4

struct cached_standings {
    int64_t event_id; // 0 where there are none
    int64_t changes;  // they show at least this db_change_count
    struct standings standings;
};

struct standings_cache {
    pthread_mutex_t lock;
    struct cached_standings slots[STANDINGS_CACHE_SLOTS]; // the latest used first
};
#define STANDINGS_CACHE_EMPTY {.lock = PTHREAD_MUTEX_INITIALIZER}

// Takes out the event's standings by these rules, if it has any that show `least_changes`.
struct cached_standings standings_cache_take(struct standings_cache *cache, int64_t event_id,
                                             const struct score_rules *rules,
                                             int64_t least_changes);
// Takes them over, or back.
void standings_cache_put(struct standings_cache *cache, struct cached_standings cached);
void standings_cache_clear(struct standings_cache *cache);
