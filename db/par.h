// What there is to chase on a board. Its start is the score of the problem's plain solution, and
// its par that of the tuned one, or the start if that is better. Medals go by the distance from
// par.
#pragma once

#include "db/board_index.h"
#include "protocol/result.h"

// The names of the two solutions, in a package and in a board's facts.
#define SOLUTION_PLAIN "plain"
#define SOLUTION_TUNED "tuned"

// Keeps what a ranked result says of one of the two, whose source has this hash. A NULL result
// forgets the solution.
MUST_USE bool par_record(struct db *db, int64_t board_id, const char *solution, const char *hash,
                         const struct result *result, struct error *err);
// The hash of the source that was measured, or "".
const char *par_measured_hash(const struct board *board, const char *solution);

// Adds `start`, `par` and `par_pending`, as far as the board has them.
void par_describe(const struct board *board, cJSON *into);
// Adds `medal`, if the score earns one.
void par_add_medal(const struct board *board, double score, cJSON *into);
// The same for a person's best, on the first of the problem's boards that has them.
MUST_USE bool par_add_own_medal(struct db *db, const char *problem, int64_t user_id, cJSON *into,
                                struct error *err);

// Adds `jobs`: the `id` and `device` of each job in the queue that measures one of the two.
MUST_USE bool par_list_jobs(struct db *db, cJSON *into, struct error *err);
// Counts, up to `most`, the people's jobs that wait and could go to this model.
MUST_USE bool par_count_rivals(struct db *db, const char *device, bool takes_unpinned, int64_t most,
                               int64_t *count, struct error *err);
// Adds `wanted`: each `problem` and `device` of a screen for which no board is in use.
MUST_USE bool par_list_screens_without_boards(struct db *db, cJSON *into, struct error *err);

// By a problem's position in the screen, or 0. `kept` is what its candidates are scored against
// once one has started, and `latest` what that would be if it were chosen now. With `rejudged`,
// they are as they will be once the screen's rejudge is applied.
MUST_USE bool par_read_screen(struct db *db, int64_t event_id, bool rejudged, double *kept,
                              double *latest, struct error *err);
