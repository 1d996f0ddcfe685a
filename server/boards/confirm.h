// Measuring the top of a board again, so that neither luck nor resubmitting buys rank.
//
// A time that was chosen for being good is biased, so none that won something is kept:
//
// - The first three of a board are always from one comparison, the last, and everybody who shares
//   their ranks is from some comparison. Its times replace the earlier ones, better or worse.
// - Who was in the last comparison cannot ask for another by resubmitting. Their new entry first
//   meets their own confirmed one in a duel, whose times are thrown away, and must beat it by more
//   than the noise.
#pragma once

#include "db/comparisons.h"
#include "protocol/result.h"

// Yields what the board needs measured next; an empty line-up where nothing. Trouble with the
// first source spoils a whole comparison, so after each of `failures` another one goes first.
MUST_USE bool confirm_plan(struct db *db, const struct board *board, int64_t failures,
                           struct line_up *line_up, struct error *err);
// Takes in the result of such a job. *usable is false where the fault was the site's.
MUST_USE bool confirm_settle(struct db *db, int64_t job_id, const struct line_up *line_up,
                             const struct result *result, bool *usable, struct error *err);
