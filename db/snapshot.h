// Read-only connections, for threads other than the one that writes. Each is for one thread at a
// time, and has neither the boards' index nor the cache of callers.
#pragma once

#include "db/db.h"

// Close it with db_close, before the connection that writes.
MUST_USE bool snapshot_connect(const char *folder, struct db **db, struct error *err);
// Until the transaction is rolled back, every query sees the database as it is now. Keep that
// short: no checkpoint can finish meanwhile.
MUST_USE bool snapshot_begin(struct db *db, struct txn *txn, struct error *err);
