// Boards, and where people stand on them. A `user_id` of 0 is a visitor.
#pragma once

#include "db/board_index.h"

// In SQL, the pause before a job of the site's own is tried again, after this many `failures`
// before the last: a minute, doubling to a day.
#define RETRY_PAUSE_MS "min(60000 << min(failures, 11), 86400000)"

// Results are compared only where all of this is the same.
struct board_key {
    const char *problem;
    const char *problem_version;
    const char *backend;
    const char *device;
    const char *toolchain;
    int64_t cost_model; // of the emulator, or 0
};

// Finds the board, or makes it.
MUST_USE bool board_ensure(struct db *db, const struct board_key *key, int64_t *id,
                           struct error *err);
// Of a finished submission.
MUST_USE bool board_record_cost(struct db *db, int64_t submission_id, int64_t model, double units,
                                struct error *err);

// Adds `board`: the one with *id, or where that is 0 the problem's default, if it has any. Fails
// with ERROR_NOT_FOUND on an id that is not one of this problem's.
MUST_USE bool board_choose(struct db *db, const char *problem, int64_t *id, cJSON *into,
                           struct error *err);
// Adds `boards`, the default first.
MUST_USE bool boards_list(struct db *db, const char *problem, cJSON *into, struct error *err);
// Adds `total`, `entries`, `baseline`, `leader` and `waiting`.
MUST_USE bool board_entries(struct db *db, int64_t id, struct page page, cJSON *into,
                            struct error *err);
// Adds what a Leaderboard says to this reader alone: `me` and `my_carry_over`.
MUST_USE bool board_describe_own(struct db *db, int64_t id, int64_t user_id, cJSON *into,
                                 struct error *err);
// Adds `total`, `entries`, `baseline`, `leader` and `me`, of each person's best in one language. It
// is a slow read.
MUST_USE bool board_entries_in(struct db *db, int64_t id, enum language language, struct page page,
                               int64_t user_id, cJSON *into, struct error *err);
// Adds a Placing.
void board_row_describe(const struct board *board, const struct board_row *row, cJSON *into);
// Adds `progress`, unless it is a visitor.
MUST_USE bool problem_progress(struct db *db, const char *problem, int64_t user_id, cJSON *into,
                               struct error *err);
MUST_USE bool problem_is_solved(struct db *db, const char *problem, int64_t user_id, bool *solved,
                                struct error *err);
// Adds `times_us` and `records`, and on a board of costs `costs` and `cost_records`.
MUST_USE bool board_statistics(struct db *db, int64_t id, cJSON *into, struct error *err);
// Adds what the board has of `baseline`, `start`, `par` and `par_pending`.
MUST_USE bool board_describe_par(struct db *db, int64_t id, cJSON *into, struct error *err);
// Adds `standing`, if the submission is ranked: on the first of its boards that is shown.
MUST_USE bool board_standing(struct db *db, int64_t submission_id, cJSON *into, struct error *err);
