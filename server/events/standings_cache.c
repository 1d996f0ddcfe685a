#include "server/events/standings_cache.h"

#include <string.h>

static bool is_same(const struct score_rules *a, const struct score_rules *b)
{
    return a->scoring == b->scoring && a->problem_count == b->problem_count &&
           a->starts_ms == b->starts_ms && a->hidden_from_ms == b->hidden_from_ms &&
           a->penalty_minutes == b->penalty_minutes && a->speed_percent == b->speed_percent &&
           a->modelled == b->modelled;
}

struct cached_standings standings_cache_take(struct standings_cache *cache, int64_t event_id,
                                             const struct score_rules *rules, int64_t least_changes)
{
    struct cached_standings taken = {0};
    struct cached_standings *last = &cache->slots[STANDINGS_CACHE_SLOTS - 1];
    pthread_mutex_lock(&cache->lock);
    for (struct cached_standings *slot = cache->slots; slot <= last && !taken.event_id; slot++) {
        if (slot->event_id == event_id && is_same(&slot->standings.rules, rules)) {
            taken = *slot;
            memmove(slot, slot + 1, (size_t)(last - slot) * sizeof *slot);
            *last = (struct cached_standings){0};
        }
    }
    pthread_mutex_unlock(&cache->lock);
    if (taken.changes < least_changes) {
        standings_free(&taken.standings);
        taken.event_id = 0;
    }
    return taken;
}

void standings_cache_put(struct standings_cache *cache, struct cached_standings cached)
{
    pthread_mutex_lock(&cache->lock);
    AUTO_STANDINGS struct standings oldest = cache->slots[STANDINGS_CACHE_SLOTS - 1].standings;
    memmove(cache->slots + 1, cache->slots, (STANDINGS_CACHE_SLOTS - 1) * sizeof cached);
    cache->slots[0] = cached;
    pthread_mutex_unlock(&cache->lock);
}

void standings_cache_clear(struct standings_cache *cache)
{
    for (size_t i = 0; i < STANDINGS_CACHE_SLOTS; i++) {
        standings_cache_put(cache, (struct cached_standings){0});
    }
}
