// The submissions of an event, and their reruns: the rounds of the finals, and a rejudge.
#pragma once

#include "db/events.h"
#include "db/queue.h"

#define ATTEMPTS_MAX_EACH 1000
#define RERUNS_MAX 20000

struct attempt_filter {
    int64_t event_id;
    int64_t entrant_id;  // 0 for all
    const char *problem; // or NULL
    bool blind;
    bool oldest_first;
    struct page page;
};

// Adds a list of Attempt under `key`.
MUST_USE bool attempts_list(struct db *db, const struct attempt_filter *filter, cJSON *into,
                            const char *key, struct error *err);
MUST_USE bool attempts_count(struct db *db, const struct attempt_filter *filter, int64_t *count,
                             struct error *err);
// Adds what scoring needs. `entrants` are by rising id, with `id`, `name` and `preview`. `attempts`
// are in order of receipt, and the rounds of the finals come last. With `rejudged`, the results of
// the rejudge stand in for those of their originals.
MUST_USE bool attempts_for_scoring(struct db *db, int64_t event_id, bool blind, bool rejudged,
                                   cJSON *into, struct error *err);

struct batch {
    int64_t done;
    int64_t total;
};

// How many of the event's submissions with that purpose are judged.
MUST_USE bool batch_read(struct db *db, int64_t event_id, enum purpose purpose, struct batch *batch,
                         struct error *err);
MUST_USE bool batch_discard(struct db *db, int64_t event_id, enum purpose purpose,
                            struct error *err);
// Queues each of an array of submission ids again, round after round. Fails with ERROR_TOO_LARGE.
MUST_USE bool batch_queue(struct db *db, enum purpose purpose, const cJSON *ids, int64_t rounds,
                          int64_t now_ms, struct error *err);

// Adds `ids`: the problem's entries that have been judged.
MUST_USE bool rejudge_choose(struct db *db, int64_t event_id, const char *problem, cJSON *into,
                             struct error *err);
// Adds `problem`, and `verdicts`: those that would change.
MUST_USE bool rejudge_describe(struct db *db, int64_t event_id, cJSON *into, struct error *err);
// Replaces the originals' results, except by a fault of ours, and discards the finals.
MUST_USE bool rejudge_apply(struct db *db, int64_t event_id, struct error *err);
