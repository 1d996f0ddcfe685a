#include "db/quotas.h"

#include <inttypes.h>

#include "db/query.h"
#include "db/reserve.h"

#define USUAL_QUOTA_MIB 128
#define USUAL_KEEP_RUNS_DAYS 90

bool storage_settings_read(struct db *db, struct storage_settings *settings, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok =
        query_row(db,
                  SQL("SELECT (SELECT value + 0 FROM settings WHERE name = 'quota_mib') AS mib,"
                      " (SELECT value + 0 FROM settings WHERE name = 'keep_runs_days') AS days,"
                      " (SELECT value + 0 FROM settings WHERE name = 'prune_from_ms') AS from_ms"),
                  &row, err);
    *settings = (struct storage_settings){
        (int64_t)json_number_or(row, "mib", USUAL_QUOTA_MIB),
        (int64_t)json_number_or(row, "days", USUAL_KEEP_RUNS_DAYS), json_integer(row, "from_ms")};
    return ok;
}

bool storage_settings_save(struct db *db, const struct storage_settings *settings,
                           struct error *err)
{
    return query_run(db,
                     SQL("REPLACE INTO settings VALUES ('quota_mib', ?), ('keep_runs_days', ?)",
                         INTEGER(settings->quota_mib), INTEGER(settings->keep_runs_days)),
                     err);
}

bool quota_read(struct db *db, int64_t user_id, struct quota *quota, struct error *err)
{
    struct storage_settings settings;
    AUTO_JSON cJSON *row = NULL;
    if (!storage_settings_read(db, &settings, err) ||
        !query_row(db,
                   SQL("SELECT stored_bytes, coalesce(quota_mib, ?) << 20 AS quota_bytes"
                       " FROM quotas WHERE user_id = ?",
                       INTEGER(settings.quota_mib), INTEGER(user_id)),
                   &row, err)) {
        return false;
    }
    *quota = (struct quota){json_integer(row, "stored_bytes"), json_integer(row, "quota_bytes")};
    return true;
}

bool quota_set(struct db *db, int64_t user_id, int64_t quota_mib, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE quotas SET quota_mib = nullif(?, 0) WHERE user_id = ?",
                         INTEGER(quota_mib), INTEGER(user_id)),
                     err);
}

bool quota_check(struct db *db, int64_t user_id, size_t bytes, bool is_entry, struct error *err)
{
    struct quota quota;
    struct disk_use disk;
    if (!quota_read(db, user_id, &quota, err) || !disk_use_read(db, &disk, err)) {
        return false;
    }
    if (quota.stored_bytes + (int64_t)bytes >
        quota.quota_bytes + is_entry * quota.quota_bytes / 4) {
        return error_set(err, ERROR_TOO_LARGE,
                         "this would take you past your storage quota of %" PRId64
                         " MiB: make room "
                         "on your account page, or ask an admin for more",
                         quota.quota_bytes >> 20);
    }
    return !disk.full || query_refuse_for_space(err);
}

bool limit_factor_read(struct db *db, int64_t user_id, int64_t *factor, struct error *err)
{
    return query_integer(db,
                         SQL("SELECT coalesce(max(limit_factor), 1) FROM quotas WHERE user_id = ?",
                             INTEGER(user_id)),
                         factor, err);
}

bool limit_factor_set(struct db *db, int64_t user_id, int64_t factor, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE quotas SET limit_factor = ? WHERE user_id = ?", INTEGER(factor),
                         INTEGER(user_id)),
                     err);
}
