// The write-ahead log: when it is copied into the database, and emptying it of what was erased.
#pragma once

#include "db/db.h"

// Takes over the connection's checkpoints. It begins with a scrub, which the last run may have
// left undone.
void wal_start(struct db *db);
// Call before the connection is closed.
void wal_stop(struct db *db);

// Whether the write-ahead log may hold something that was erased, or has grown long.
bool wal_scrub_is_owed(const struct db *db);
// Empties the log, without waiting. Where a reader is in the way, or there is so much to copy that
// another thread must, it succeeds and the scrub is still owed. Call outside a transaction.
MUST_USE bool wal_scrub(struct db *db, struct error *err);

// Readers have kept it from starting over, so work that can wait should not add to it.
bool wal_is_long(const struct db *db);
bool wal_is_being_copied(const struct db *db);
