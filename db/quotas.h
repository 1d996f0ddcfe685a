// How much each person may store, and for how long runs are kept. Triggers keep the count.
#pragma once

#include "db/db.h"

#define QUOTA_MAX_MIB 1000000
#define LIMIT_FACTOR_MAX 10
#define KEEP_RUNS_MAX_DAYS 36500

struct storage_settings {
    int64_t quota_mib;
    int64_t keep_runs_days; // 0 for ever
    int64_t prune_from_ms;  // a date, which only an upgrade sets
};

MUST_USE bool storage_settings_read(struct db *db, struct storage_settings *settings,
                                    struct error *err);
MUST_USE bool storage_settings_save(struct db *db, const struct storage_settings *settings,
                                    struct error *err);

struct quota {
    int64_t stored_bytes;
    int64_t quota_bytes;
};

MUST_USE bool quota_read(struct db *db, int64_t user_id, struct quota *quota, struct error *err);
// Gives the person a quota of their own, or with 0 the site's again.
MUST_USE bool quota_set(struct db *db, int64_t user_id, int64_t quota_mib, struct error *err);
// Fails with ERROR_TOO_LARGE if the bytes would take the person past their quota, and with
// ERROR_NO_SPACE while the disk is full. An entry may go a quarter past the quota, so that practice
// keeps nobody out of a contest.
MUST_USE bool quota_check(struct db *db, int64_t user_id, size_t bytes, bool is_entry,
                          struct error *err);

// By how much the person's limits on unfinished jobs and on the rate of jobs are multiplied.
MUST_USE bool limit_factor_read(struct db *db, int64_t user_id, int64_t *factor, struct error *err);
MUST_USE bool limit_factor_set(struct db *db, int64_t user_id, int64_t factor, struct error *err);
