#include "server/http/limiter.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define SETS 4096
#define WAYS 8

struct allowance {
    uint64_t key;
    int64_t full_at_ms; // when all that was spent has returned
};

struct limiter {
    unsigned char hash_key[crypto_shorthash_KEYBYTES];
    struct allowance sets[SETS][WAYS];
};

struct limiter *limiter_new(void)
{
    struct limiter *limiter = memory_new(1, sizeof *limiter);
    crypto_shorthash_keygen(limiter->hash_key);
    return limiter;
}

void limiter_free(struct limiter **limiter)
{
    free(TAKE(*limiter));
}

// A new key displaces the one that owes least, so a flood of new keys frees no heavy spender.
static struct allowance *find(struct limiter *limiter, const struct rate *rate, const char *key)
{
    AUTO_FREE char *name = string_format("%s\n%s", rate->what, key);
    uint64_t hash = 0;
    crypto_shorthash((unsigned char *)&hash, (unsigned char *)name, strlen(name),
                     limiter->hash_key);
    struct allowance *set = limiter->sets[hash % SETS];
    struct allowance *least = set;
    for (struct allowance *way = set; way < set + WAYS; way++) {
        if (way->key == hash) {
            return way;
        }
        least = way->full_at_ms < least->full_at_ms ? way : least;
    }
    *least = (struct allowance){.key = hash};
    return least;
}

int64_t limiter_spend(struct limiter *limiter, const struct rate *rate, const char *key,
                      int64_t now_ms)
{
    struct allowance *allowance = find(limiter, rate, key);
    int64_t owed_ms = allowance->full_at_ms > now_ms ? allowance->full_at_ms - now_ms : 0;
    owed_ms += rate->period_ms / rate->count;
    if (owed_ms > rate->period_ms) {
        return owed_ms - rate->period_ms;
    }
    allowance->full_at_ms = now_ms + owed_ms;
    return 0;
}

void limiter_refund(struct limiter *limiter, const struct rate *rate, const char *key)
{
    find(limiter, rate, key)->full_at_ms -= rate->period_ms / rate->count;
}
