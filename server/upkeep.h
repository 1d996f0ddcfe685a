// The jobs that the site gives itself: a baseline for each timed board whose problem has one, and
// the comparisons of server/confirm.h. They are nobody's, wait behind everybody's, and are deleted
// as they finish. What is wanted follows from the boards alone, so a restart loses nothing.
#pragma once

#include "db/boards.h"
#include "server/housekeeping.h"

struct site;

struct upkeep {
    int64_t changes;   // at the last turn
    int64_t turned_ms; // a date
    struct housekeeping housekeeping;
};

// Also loads the boards, so that no request waits for that.
MUST_USE bool upkeep_start(struct site *site, struct error *err);
// Cheap to call often. What fails is logged, and tried again later. Housekeeping has its turn too.
void upkeep_turn(struct site *site);
// Monotonic.
int64_t upkeep_deadline_ms(const struct site *site);

// Brings the board's comparison up to date: queues, changes or drops it.
MUST_USE bool upkeep_compare(struct db *db, const struct board *board, int64_t now_ms,
                             int64_t *retry_ms, struct error *err);
// Takes in the result of a job that has just been finished, if it is the site's.
MUST_USE bool upkeep_settle(struct db *db, int64_t job_id, const struct board_key *judged,
                            const cJSON *result, int64_t now_ms, struct error *err);
