// The site's one connection to its database. One thread uses it.
//
// Every function in db/ that changes something has it on disk before it returns, unless the caller
// holds a transaction. Those that serve a page yield JSON in the shape that docs/openapi.json
// gives: they add members to an object `into`, or yield an object that the caller owns.
#pragma once

#include <stdint.h>

#include "base/json.h"

struct db;

// Makes the folder where missing, locks it, and brings the schema up to date, but only once it has
// backed up the old one. Fails with ERROR_CONFLICT if another process has the folder, and with
// ERROR_UNSUPPORTED, changing nothing, if a newer warpjudge wrote the database.
MUST_USE bool db_open(const char *folder, struct db **db, struct error *err);
void db_close(struct db **db);
#define AUTO_DB CLEANUP(db_close)
// Grows with every change, and so tells whether something computed earlier still holds.
int64_t db_change_count(struct db *db);

// Whether the write-ahead log may hold something that was erased, or has grown long.
bool db_scrub_is_owed(const struct db *db);
// Empties the log, without waiting. Where a reader is in the way, or there is so much to copy that
// another thread must, it succeeds and the scrub is still owed. Call outside a transaction.
MUST_USE bool db_scrub(struct db *db, struct error *err);

// Transactions nest. One that is not committed is rolled back at the end of its scope.
struct txn {
    struct db *db;
    bool outermost;
};

MUST_USE bool txn_begin(struct db *db, struct txn *txn, struct error *err);
MUST_USE bool txn_commit(struct txn *txn, struct error *err);
void txn_rollback(struct txn *txn);
#define AUTO_ROLLBACK CLEANUP(txn_rollback)

// A part of a long list.
struct page {
    int64_t limit;
    int64_t offset;
};
