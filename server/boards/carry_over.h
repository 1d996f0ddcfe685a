// Carrying people over from a board that is superseded, by judging their entries again.
//
// A board is superseded once its problem has another version, or once it is retired: every judge of
// its device has another toolchain or cost model.
//
// - A person's best is judged again, then their next best, and so on until one passes. So is each
//   solution that they have published. An entry is judged once for a board, whatever comes of it.
// - The result goes to the board of the judge that gave it. So where a fleet has two toolchains,
//   both boards are in use, nothing moves between them, and either will do for an older entry.
// - Until that is done, the person's place on the superseded board still earns its points.
// - When that later board is superseded in turn, the earlier ones are looked at again, without the
//   points. A version on which everybody failed therefore costs nobody their place on the next.
// - A fault of the site's decides nothing, and the entry is tried again later.
//
// Only a few jobs are queued at a time, and what is wanted follows from the database alone.
#pragma once

#include "db/carry_overs.h"
#include "protocol/result.h"

// Brings the `backlog` of a superseded board up to date.
void carry_over_examine(struct board *board, int64_t now_ms);
// Goes on with the people whose turn it is, from the top of the board, for a few milliseconds or
// until it has queued `room` jobs.
MUST_USE bool carry_over_step(struct db *db, const struct board *board, int64_t room,
                              int64_t now_ms, struct error *err);
// Takes in the result of such a job.
MUST_USE bool carry_over_settle(struct db *db, int64_t job_id, const struct board_key *judged,
                                const struct result *result, int64_t now_ms, struct error *err);
