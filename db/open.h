// Opens and closes the site's one connection that writes. One thread uses it.
#pragma once

#include "db/db.h"

// Makes the folder where missing, locks it, and brings the schema up to date, but only once it has
// backed up the old one. Fails with ERROR_CONFLICT if another process has the folder, and with
// ERROR_UNSUPPORTED, changing nothing, if a newer warpjudge wrote the database.
MUST_USE bool db_open(const char *folder, struct db **db, struct error *err);
// For a command that adds a link while a server has the folder. The server learns of no change that
// is made this way, so it must be to nothing that it keeps in memory. Fails with ERROR_UNSUPPORTED
// where the server is of another schema.
MUST_USE bool db_join(const char *folder, struct db **db, struct error *err);
void db_close(struct db **db);
#define AUTO_DB CLEANUP(db_close)
