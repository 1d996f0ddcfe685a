// A bare connection: the steps that the site's own, a backup's and a reader's have in common.
#pragma once

#include "db/db.h"

// It has no database yet. The caller opens one as `db->connection`.
MUST_USE struct db *connection_new(void);
// Makes the folder where missing. Fails with ERROR_CONFLICT if another process has it.
MUST_USE bool connection_lock_folder(struct db *db, const char *folder, struct error *err);
// Closes the database, and keeps the lock.
void connection_close(struct db *db);
void connection_free(struct db **db);
#define AUTO_CONNECTION CLEANUP(connection_free)
