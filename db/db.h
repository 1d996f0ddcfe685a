// What every part of db/ shares: a connection, which one thread uses, and its transactions.
//
// Every function in db/ that changes something has it on disk before it returns, unless the caller
// holds a transaction. Those that serve a page yield JSON in the shape that docs/openapi.json
// gives: they add members to an object `into`, or yield an object that the caller owns.
#pragma once

#include <stdint.h>

#include "base/json.h"

struct db;

// Grows with every change, and so tells whether something computed earlier still holds.
int64_t db_change_count(struct db *db);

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
