// Copies of a site's database. One is a single SQLite file, which only its owner may read, and
// which appears whole or not at all.
#pragma once

#include <stdint.h>

#include "base/error.h"

#define UPGRADE_BACKUP_DAYS 14

// Copies the database as of one moment, whether or not a server has it. Fails with ERROR_CONFLICT
// if `path` exists.
MUST_USE bool backup_write(const char *folder, const char *path, struct error *err);

// The same, into the folder itself, and logs where. `version` is the schema's.
MUST_USE bool backup_before_upgrade(const char *folder, int64_t version, struct error *err);
// Deletes those after UPGRADE_BACKUP_DAYS, since they hold whoever has been erased meanwhile. It
// does not wait for that, and logs what it does.
void backup_expire(const char *folder, int64_t now_ms);

// Checks the backup, and makes it the folder's database. Fails with ERROR_CONFLICT while a server
// has the folder. A database that is there already goes into a new folder beside it, whose path is
// yielded for the caller to free; otherwise that is NULL.
MUST_USE bool backup_restore(const char *path, const char *folder, char **set_aside,
                             struct error *err);
