#include "db/schema.h"

#include <inttypes.h>

#include "base/memory.h"
#include "db/query.h"

// The files of db/migrations, then NULL. The first makes this version from nothing, and each of
// the others makes the next.
extern const char *const db_migrations[];
#define FIRST_VERSION 5

int64_t schema_newest_version(void)
{
    int64_t count = 0;
    while (db_migrations[count]) {
        count++;
    }
    return FIRST_VERSION + count - 1;
}

bool schema_read_version(struct db *db, int64_t *version, struct error *err)
{
    if (!query_integer(db, SQL("PRAGMA user_version"), version, err)) {
        return false;
    }
    int64_t newest = schema_newest_version();
    if (!*version || (*version >= FIRST_VERSION && *version <= newest)) {
        return true;
    }
    sqlite3_db_config(db->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    if (*version < FIRST_VERSION) {
        return error_set(err, ERROR_UNSUPPORTED,
                         "no release of warpjudge wrote it (schema %" PRId64 "; the first is %d)",
                         *version, FIRST_VERSION);
    }
    return error_set(err, ERROR_UNSUPPORTED,
                     "a newer warpjudge wrote it (schema %" PRId64 "; this one knows %" PRId64
                     "): run that version, or restore a backup",
                     *version, newest);
}

bool schema_migrate(struct db *db, int64_t version, struct error *err)
{
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(db, &txn, err)) {
        return false;
    }
    for (int64_t next = version ? version + 1 : FIRST_VERSION; next <= schema_newest_version();
         next++) {
        AUTO_FREE char *mark = string_format("PRAGMA user_version = %" PRId64, next);
        if (!query_script(db, db_migrations[next - FIRST_VERSION], err) ||
            !query_script(db, mark, err)) {
            return error_prefix(err, "migration %" PRId64, next);
        }
    }
    return txn_commit(&txn, err);
}
