// The submissions of an event, and their reruns: the rounds of the finals, and a rejudge.
#pragma once

#include "db/events.h"
#include "db/queue.h"
#include "protocol/result.h"

#define ATTEMPTS_MAX_EACH 1000

struct attempt_filter {
    int64_t event_id;
    int64_t entrant_id;  // 0 for all
    const char *problem; // or NULL
    bool blind;
    bool oldest_first;
    bool explained; // with each one's `message` and `groups`
    struct page page;
};

// Adds a list of Attempt under `key`.
MUST_USE bool attempts_list(struct db *db, const struct attempt_filter *filter, cJSON *into,
                            const char *key, struct error *err);
MUST_USE bool attempts_count(struct db *db, const struct attempt_filter *filter, int64_t *count,
                             struct error *err);

// Notes what scoring needs of the result of an event's job, and holds an entry that was judged
// under another version of its problem or of the cost model than the others.
MUST_USE bool attempt_record(struct db *db, int64_t id, const struct result *result,
                             struct error *err);
// Yields 0 for all three unless the submission is an entry that was submitted.
struct entry_facts {
    int64_t event_id;
    int64_t entrant_id;
    enum event_kind kind;
};
MUST_USE bool entry_find(struct db *db, int64_t id, struct entry_facts *facts, struct error *err);
// Yields the `name` of an entrant with an entry that has no verdict yet, and how many such
// `entries` there are; or NULL.
MUST_USE bool entries_find_unjudged(struct db *db, int64_t event_id, cJSON **found,
                                    struct error *err);
MUST_USE bool entries_are_held(struct db *db, int64_t event_id, bool *any, struct error *err);
MUST_USE bool finals_are_running(struct db *db, int64_t event_id, bool *running, struct error *err);

struct attempt {
    int64_t id; // in a round of the finals, that of the entry which was timed again
    int64_t created_ms;
    bool judged; // and not held
    enum verdict verdict;
    bool fit;           // its time may count
    double time_us;     // or 0
    double correctness; // from 0 to 1, where it is not accepted
};

struct stored_attempt {
    struct attempt attempt;
    size_t position; // of its problem
    bool is_round;
    bool disqualified;
    double cost;        // or 0
    int64_t cost_model; // or 0
};

typedef void attempt_visitor(void *context, const struct stored_attempt *stored);
// Visits all of an entrant's, in order of receipt, and then the rounds of the finals.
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

// Adds `ids` and `problem`: the entries that have a verdict and a source. They are those of the
// problem, or where that is NULL the one with `only_id`.
MUST_USE bool rejudge_choose(struct db *db, int64_t event_id, const char *problem, int64_t only_id,
                             cJSON *into, struct error *err);
// `problem` is NULL for a rejudge of one entry. The entrants will see `reason`, which may be NULL.
MUST_USE bool rejudge_begin(struct db *db, int64_t event_id, const char *problem,
                            const char *reason, struct error *err);
// Whether it judged any entry under another version of the problem than is installed.
MUST_USE bool rejudge_is_outdated(struct db *db, int64_t event_id, bool *outdated,
                                  struct error *err);
// After a rejudge of a whole problem, lets its version and cost model count from now on.
MUST_USE bool rejudge_release_held(struct db *db, int64_t event_id, struct error *err);
// Adds `problem`, any `reason`, the `verdicts` that would change, and the entries that the site
// `failed` to judge.
MUST_USE bool rejudge_describe(struct db *db, int64_t event_id, cJSON *into, struct error *err);
// Whether it has judged any entry.
MUST_USE bool rejudge_has_results(struct db *db, int64_t event_id, bool *any, struct error *err);
// Meanwhile, attempts_visit with `rejudged` gives what will hold afterwards.
MUST_USE bool rejudge_is_being_applied(struct db *db, int64_t event_id, bool *applying,
                                       struct error *err);
