// How far each person on a superseded board has been carried over. server/boards/carry_over.h has
// the rules.
#pragma once

#include "db/boards.h"

// Call before the boards are read. Forgets the progress on boards whose version is installed
// again, and lets whatever has failed be tried again at once.
MUST_USE bool carry_overs_start(struct db *db, struct error *err);
// Retires a board of the installed version, or undoes that and forgets the progress on it.
MUST_USE bool board_set_retired(struct db *db, int64_t board_id, bool retired, struct error *err);

// Queues the person's next entry, or notes that none is left, in which case *queued is false.
MUST_USE bool carry_over_advance(struct db *db, const struct board *board, int64_t user_id,
                                 int64_t now_ms, bool *queued, struct error *err);

MUST_USE bool carry_over_owns_job(struct db *db, int64_t job_id, bool *owns, struct error *err);
// Puts a finished job on the board that it was judged for. *recorded is false, and nothing is
// changed, if that board is superseded or has the entry already.
MUST_USE bool carry_over_record(struct db *db, int64_t job_id, const struct board_key *judged,
                                bool *recorded, struct error *err);
// Deletes a finished job with its result. The next must wait: a minute, doubling to a day.
MUST_USE bool carry_over_postpone(struct db *db, int64_t job_id, int64_t now_ms, struct error *err);
