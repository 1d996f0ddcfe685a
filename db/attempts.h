// The submissions of an event, and their reruns: the rounds of the finals, and a rejudge.
#pragma once

#include "db/events.h"
#include "db/queue.h"

#define ATTEMPTS_MAX_EACH 1000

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

struct attempt {
    int64_t id; // in a round of the finals, that of the entry which was timed again
    int64_t created_ms;
    bool judged;
    enum verdict verdict;
    bool fit;       // to rank
    double time_us; // or 0
    double passed_share;
};

struct stored_attempt {
    struct attempt attempt;
    size_t position; // of its problem
    bool is_round;
    double cost;        // or 0
    int64_t cost_model; // or 0
};

typedef void attempt_visitor(void *context, const struct stored_attempt *stored);
// Visits those of an entrant that count, in order of receipt, and then the rounds of the finals.
// With `rejudged`, the results of the rejudge stand in for those of their originals. `visit` runs
// no query.
MUST_USE bool attempts_visit(struct db *db, int64_t entrant_id, bool rejudged,
                             attempt_visitor *visit, void *context, struct error *err);

struct batch {
    int64_t done;
    int64_t total;
    bool changing; // db/long_writes.h has yet to finish with it
};

// How many of the event's reruns with that purpose are judged, as it will be after the long writes.
MUST_USE bool batch_read(struct db *db, int64_t event_id, enum purpose purpose, struct batch *batch,
                         struct error *err);

// Adds `ids`: the problem's entries that have been judged.
MUST_USE bool rejudge_choose(struct db *db, int64_t event_id, const char *problem, cJSON *into,
                             struct error *err);
// Adds `problem`, the `verdicts` that would change, and the entries that the site `failed` to
// judge.
MUST_USE bool rejudge_describe(struct db *db, int64_t event_id, cJSON *into, struct error *err);
// Whether it has judged any entry.
MUST_USE bool rejudge_has_results(struct db *db, int64_t event_id, bool *any, struct error *err);
// Meanwhile, attempts_visit with `rejudged` gives what will hold afterwards.
MUST_USE bool rejudge_is_being_applied(struct db *db, int64_t event_id, bool *applying,
                                       struct error *err);
