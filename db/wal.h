// The write-ahead log: when it is copied into the database, and emptying it of what was erased.
// db_scrub in db/db.h is the part that the server sees.
#pragma once

#include "db/db.h"

// Takes over the connection's checkpoints. It begins with a scrub, which the last run may have
// left undone.
void wal_start(struct db *db);
// Call before the connection is closed.
void wal_stop(struct db *db);

void wal_owe_scrub(struct db *db);
// Readers have kept it from starting over, so work that can wait should not add to it.
bool wal_is_long(const struct db *db);
bool wal_is_being_copied(const struct db *db);
