#include "db/open.h"

#include <fcntl.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/log.h"
#include "base/memory.h"
#include "db/backup.h"
#include "db/board_index.h"
#include "db/connection.h"
#include "db/query.h"
#include "db/rankings.h"
#include "db/reserve.h"
#include "db/schema.h"
#include "db/wal.h"

// The file holds password hashes and private source, whatever the mode of its folder.
static bool connect_private(struct db *db, const char *path, struct error *err)
{
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0) {
        return error_errno(err, "cannot write to it");
    }
    fd_close(&fd);
    return (sqlite3_open_v2(path, &db->connection, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
            sqlite3_busy_timeout(db->connection, DB_BUSY_LIMIT_MS) == SQLITE_OK) ||
           query_failed(db, err);
}

// With auto_vacuum, each commit gives its free pages back to the file system. A database that was
// made without it has to be written anew, once. Until there is room for that, it serves as it is.
static bool compact(struct db *db, struct error *err)
{
    int64_t automatic = 0;
    if (!query_integer(db, SQL("PRAGMA auto_vacuum"), &automatic, err)) {
        return false;
    }
    if (!automatic && !query_script(db, "PRAGMA auto_vacuum = FULL; VACUUM", err)) {
        log_warning(
            "cannot compact the database, so it does not shrink until a later start can: %s",
            err->message);
    }
    return true;
}

bool db_open(const char *folder, struct db **db, struct error *err)
{
    AUTO_DB struct db *opened = connection_new();
    if (!connection_lock_folder(opened, folder, err)) {
        return false;
    }
    reserve_release(opened);
    AUTO_FREE char *path = string_format("%s/" DB_FILE, folder);
    int64_t version = 0;
    // Temporary files would need room on a full disk, and would get a copy of what is erased.
    // Compacting goes before that setting, since its temporary file is the whole database.
    if (!connect_private(opened, path, err) || !schema_read_version(opened, &version, err) ||
        (version && version < schema_newest_version() &&
         !backup_before_upgrade(folder, version, err)) ||
        !query_script(opened,
                      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                      "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
                      err) ||
        !schema_migrate(opened, version, err) || !compact(opened, err) ||
        !query_script(opened, "PRAGMA temp_store = MEMORY", err)) {
        return error_prefix(err, "cannot open %s", path);
    }
    wal_start(opened);
    *db = TAKE(opened);
    return true;
}

bool db_join(const char *folder, struct db **db, struct error *err)
{
    AUTO_CONNECTION struct db *opened = connection_new();
    AUTO_FREE char *path = string_format("%s/" DB_FILE, folder);
    int64_t version = 0;
    opened->folder_fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = connect_private(opened, path, err) && schema_read_version(opened, &version, err) &&
              (version == schema_newest_version() ||
               error_set(err, ERROR_UNSUPPORTED,
                         "an older warpjudge is serving it: restart that first")) &&
              query_script(opened,
                           "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                           "PRAGMA secure_delete = ON; PRAGMA wal_autocheckpoint = 0",
                           err);
    if (!ok) {
        return error_prefix(err, "cannot open %s", path);
    }
    *db = TAKE(opened);
    return true;
}

void db_close(struct db **db)
{
    if (*db) {
        wal_stop(*db);
        connection_close(*db);
        if (reserve_is_released(*db)) {
            reserve_refill(*db);
        }
        free((*db)->callers);
        if ((*db)->boards) {
            tally_free(&(*db)->boards->tally);
        }
        board_index_free(&(*db)->boards);
        connection_free(db);
    }
}
