#include "db/db.h"

#include "db/query.h"

int64_t db_change_count(struct db *db)
{
    return sqlite3_total_changes64(db->connection);
}

bool txn_begin(struct db *db, struct txn *txn, struct error *err)
{
    txn->outermost = sqlite3_get_autocommit(db->connection);
    // One that read first could not go on to write once db_join's connection had written.
    const struct query *begin = db->wal ? SQL("BEGIN IMMEDIATE") : SQL("BEGIN");
    txn->db = query_run(db, txn->outermost ? begin : SQL("SAVEPOINT txn"), err) ? db : NULL;
    return txn->db != NULL;
}

bool txn_commit(struct txn *txn, struct error *err)
{
    if (!query_run(txn->db, txn->outermost ? SQL("COMMIT") : SQL("RELEASE txn"), err)) {
        return false;
    }
    txn->db = NULL;
    return true;
}

void txn_rollback(struct txn *txn)
{
    if (txn->db) {
        // This fails where SQLite has already rolled back by itself, as after a full disk.
        sqlite3_exec(txn->db->connection,
                     txn->outermost ? "ROLLBACK" : "ROLLBACK TO txn; RELEASE txn", NULL, NULL,
                     NULL);
        txn->db = NULL;
    }
}
