#include "db/snapshot.h"

#include "base/memory.h"
#include "db/connection.h"
#include "db/query.h"

bool snapshot_connect(const char *folder, struct db **db, struct error *err)
{
    AUTO_CONNECTION struct db *opened = connection_new();
    AUTO_FREE char *path = string_format("%s/" DB_FILE, folder);
    if (sqlite3_open_v2(path, &opened->connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
                        NULL) != SQLITE_OK) {
        return query_failed(opened, err);
    }
    sqlite3_busy_timeout(opened->connection, DB_BUSY_LIMIT_MS);
    *db = TAKE(opened);
    return true;
}

// SQLite takes the snapshot at a transaction's first read.
bool snapshot_begin(struct db *db, struct txn *txn, struct error *err)
{
    return txn_begin(db, txn, err) && query_run(db, SQL("PRAGMA schema_version"), err);
}
