// Copies of a site's database. One is a single SQLite file, which only its owner may read, and
// which appears whole or not at all.
#pragma once

#include "base/error.h"

// Copies the database as of one moment, whether or not a server has it. Fails with ERROR_CONFLICT
// if `path` exists.
MUST_USE bool backup_write(const char *folder, const char *path, struct error *err);

// Checks the backup, and makes it the folder's database. Fails with ERROR_CONFLICT while a server
// has the folder. A database that is there already goes into a new folder beside it, whose path is
// yielded for the caller to free; otherwise that is NULL.
MUST_USE bool backup_restore(const char *path, const char *folder, char **set_aside,
                             struct error *err);
