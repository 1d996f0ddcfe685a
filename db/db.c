#include "db/db.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>

#include "base/file.h"
#include "base/log.h"
#include "base/memory.h"
#include "db/backup.h"
#include "db/board_index.h"
#include "db/query.h"
#include "db/reserve.h"
#include "db/wal.h"

// The files of db/migrations, then NULL. A database's user_version counts those that it has had.
extern const char *const db_migrations[];

static bool run_script(struct db *db, const char *sql, struct error *err)
{
    return sqlite3_exec(db->connection, sql, NULL, NULL, NULL) == SQLITE_OK ||
           query_failed(db, err);
}

struct db *db_unconnected(void)
{
    struct db *db = memory_new(1, sizeof *db);
    db->folder_fd = -1;
    return db;
}

bool db_lock_folder(struct db *db, const char *folder, struct error *err)
{
    if (!folder_make(folder, 0700, err)) {
        return false;
    }
    db->folder_fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (db->folder_fd >= 0 && flock(db->folder_fd, LOCK_EX | LOCK_NB) == 0) {
        return true;
    }
    if (errno == EWOULDBLOCK) {
        return error_set(err, ERROR_CONFLICT, "another warpjudge is using the data folder %s",
                         folder);
    }
    return error_errno(err, "cannot lock the data folder %s", folder);
}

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

bool db_read_version(struct db *db, int64_t *version, struct error *err)
{
    int64_t known = 0;
    while (db_migrations[known]) {
        known++;
    }
    if (!query_integer(db, SQL("PRAGMA user_version"), version, err)) {
        return false;
    }
    if (*version < 0 || *version > known) {
        sqlite3_db_config(db->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        return error_set(err, ERROR_UNSUPPORTED,
                         "a newer warpjudge wrote it (schema %" PRId64 "; this one knows %" PRId64
                         "): run that version, or restore a backup",
                         *version, known);
    }
    return true;
}

// In one transaction, so that after a failure the release that wrote the database still opens it.
static bool migrate(struct db *db, int64_t version, struct error *err)
{
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(db, &txn, err)) {
        return false;
    }
    for (; db_migrations[version]; version++) {
        AUTO_FREE char *mark = string_format("PRAGMA user_version = %" PRId64, version + 1);
        if (!run_script(db, db_migrations[version], err) || !run_script(db, mark, err)) {
            return error_prefix(err, "migration %" PRId64, version + 1);
        }
    }
    return txn_commit(&txn, err);
}

// With auto_vacuum, each commit gives its free pages back to the file system. A database that was
// made without it has to be written anew, once. Until there is room for that, it serves as it is.
static bool compact(struct db *db, struct error *err)
{
    int64_t automatic = 0;
    if (!query_integer(db, SQL("PRAGMA auto_vacuum"), &automatic, err)) {
        return false;
    }
    if (!automatic && !run_script(db, "PRAGMA auto_vacuum = FULL; VACUUM", err)) {
        log_warning(
            "cannot compact the database, so it does not shrink until a later start can: %s",
            err->message);
    }
    return true;
}

bool db_open(const char *folder, struct db **db, struct error *err)
{
    AUTO_DB struct db *opened = db_unconnected();
    if (!db_lock_folder(opened, folder, err)) {
        return false;
    }
    reserve_release(opened);
    AUTO_FREE char *path = string_format("%s/" DB_FILE, folder);
    int64_t version = 0;
    // Temporary files would need room on a full disk, and would get a copy of what is erased.
    // Compacting goes before that setting, since its temporary file is the whole database.
    if (!connect_private(opened, path, err) || !db_read_version(opened, &version, err) ||
        (version && db_migrations[version] && !backup_before_upgrade(folder, version, err)) ||
        !run_script(opened,
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                    "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
                    err) ||
        !migrate(opened, version, err) || !compact(opened, err) ||
        !run_script(opened, "PRAGMA temp_store = MEMORY", err)) {
        return error_prefix(err, "cannot open %s", path);
    }
    wal_start(opened);
    *db = TAKE(opened);
    return true;
}

void db_close(struct db **db)
{
    if (*db) {
        wal_stop(*db);
        query_forget_all(*db);
        sqlite3_close((*db)->connection);
        if (reserve_is_released(*db)) {
            reserve_refill(*db);
        }
        free((*db)->callers);
        board_index_free(&(*db)->boards);
        fd_close(&(*db)->folder_fd);
        free(TAKE(*db));
    }
}

int64_t db_change_count(struct db *db)
{
    return sqlite3_total_changes64(db->connection);
}

bool txn_begin(struct db *db, struct txn *txn, struct error *err)
{
    txn->outermost = sqlite3_get_autocommit(db->connection);
    txn->db = query_run(db, SQL("SAVEPOINT txn"), err) ? db : NULL;
    return txn->db != NULL;
}

bool txn_commit(struct txn *txn, struct error *err)
{
    if (!query_run(txn->db, SQL("RELEASE txn"), err)) {
        return false;
    }
    txn->db = NULL;
    return true;
}

void txn_rollback(struct txn *txn)
{
    if (txn->db) {
        // This fails where SQLite has already rolled back by itself, as after a full disk.
        sqlite3_exec(txn->db->connection,
                     txn->outermost ? "ROLLBACK" : "ROLLBACK TO txn; RELEASE txn", NULL, NULL,
                     NULL);
        txn->db = NULL;
    }
}
