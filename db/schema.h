// The schema's version, which is the database's user_version, and the migrations between versions.
#pragma once

#include "db/db.h"

// Yields 0 for an empty database. Fails with ERROR_UNSUPPORTED on one that cannot be migrated.
MUST_USE bool schema_read_version(struct db *db, int64_t *version, struct error *err);
int64_t schema_newest_version(void);
// In one transaction, so that after a failure the release that wrote the database still opens it.
MUST_USE bool schema_migrate(struct db *db, int64_t version, struct error *err);
