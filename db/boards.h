// Boards, and where people stand on them. A `user_id` of 0 is a visitor.
#pragma once

#include "db/db.h"

// Results are compared only where all of this is the same.
struct board_key {
    const char *problem;
    const char *problem_version;
    const char *backend;
    const char *device;
    const char *toolchain;
};

// Finds the board, or makes it.
MUST_USE bool board_ensure(struct db *db, const struct board_key *key, int64_t *id,
                           struct error *err);

// Adds `board`: the one with *id, or where that is 0 the problem's default, if it has any. Fails
// with ERROR_NOT_FOUND on an id that is not one of this problem's.
MUST_USE bool board_choose(struct db *db, const char *problem, int64_t *id, cJSON *into,
                           struct error *err);
// Adds `boards`, the default first.
MUST_USE bool boards_list(struct db *db, const char *problem, cJSON *into, struct error *err);
// Adds `total`, `entries` and `me`.
MUST_USE bool board_entries(struct db *db, int64_t id, int64_t user_id, struct page page,
                            cJSON *into, struct error *err);
// Adds `solvers`, and for a member `progress`.
MUST_USE bool problem_progress(struct db *db, const char *problem, int64_t user_id, cJSON *into,
                               struct error *err);
MUST_USE bool problem_is_solved(struct db *db, const char *problem, int64_t user_id, bool *solved,
                                struct error *err);
// Adds `times_us` and `records`.
MUST_USE bool board_statistics(struct db *db, int64_t id, cJSON *into, struct error *err);
// Adds `standing`, if the submission is ranked.
MUST_USE bool board_standing(struct db *db, int64_t submission_id, cJSON *into, struct error *err);
