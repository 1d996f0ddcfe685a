// The jobs that the site gives itself: a baseline for each timed board whose problem has one, the
// solutions of db/par.h, and the comparisons of server/boards/confirm.h. They are nobody's, wait
// behind everybody's, and are deleted as they finish. What is wanted follows from the boards alone,
// so a restart loses nothing.
#pragma once

#include "db/queue.h"
#include "server/boards/confirm.h"

// The board that a result is for. The key borrows from the result.
struct board_key board_key_of(const struct result *result, const struct lease *lease);

// Brings the board's comparison up to date: queues, changes or drops it.
MUST_USE bool board_jobs_compare(struct db *db, const struct board *board, int64_t now_ms,
                                 int64_t *retry_ms, struct error *err);
// Takes in the result of a job that has just been finished, if it is the site's: one of these, or
// one of server/boards/carry_over.h.
MUST_USE bool board_jobs_settle(struct db *db, int64_t job_id, const struct board_key *judged,
                                const struct result *result, int64_t now_ms, struct error *err);
