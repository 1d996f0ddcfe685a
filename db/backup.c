#include "db/backup.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/text.h"
#include "db/connection.h"
#include "db/query.h"
#include "db/schema.h"

#define BUSY_LIMIT_MS 10000
#define UPGRADE_BACKUP "before-upgrade-from-schema-"

// Read-only, so that it never checkpoints beside the server's connection.
static bool open_source(struct db *db, const char *path, struct error *err)
{
    if (access(path, R_OK) != 0) {
        return error_errno(err, "cannot read it");
    }
    int64_t version = 0;
    int64_t tables = 0;
    return ((sqlite3_open_v2(path, &db->connection, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK &&
             sqlite3_busy_timeout(db->connection, BUSY_LIMIT_MS) == SQLITE_OK) ||
            query_failed(db, err)) &&
           schema_read_version(db, &version, err) &&
           query_integer(db, SQL("SELECT count(*) FROM sqlite_schema WHERE name = 'submissions'"),
                         &tables, err) &&
           ((version && tables) || error_set(err, ERROR_INVALID, "it is not warpjudge's database"));
}

// In schema 5, event_problems is WITHOUT ROWID with `position` between its key's columns.
// SQLite 3.40 then looks for that column in the wrong place, and reports each row.
#define FALSE_ALARM "NULL value in event_problems.position"

struct findings {
    bool false_alarm;
    char first[200];
};

static void note_finding(void *context, sqlite3_stmt *row)
{
    struct findings *findings = context;
    const char *finding = (const char *)sqlite3_column_text(row, 0);
    if (strcmp(finding, FALSE_ALARM) == 0) {
        findings->false_alarm = true;
    } else if (strcmp(finding, "ok") != 0 && !findings->first[0]) {
        // A line before the first fault may only name the database.
        const char *line = strrchr(finding, '\n');
        snprintf(findings->first, sizeof findings->first, "%s", line ? line + 1 : finding);
    }
}

static bool check_integrity(struct db *db, struct error *err)
{
    struct findings findings = {0};
    // The usual limit is 100 findings, which false alarms could use up.
    if (!query_each(db, SQL("PRAGMA integrity_check(2147483647)"), note_finding, &findings, err)) {
        return sqlite3_errcode(db->connection) == SQLITE_CORRUPT &&
               error_set(err, ERROR_INVALID, "it is damaged");
    }
    if (findings.first[0]) {
        return error_set(err, ERROR_INVALID, "it is damaged: %s", findings.first);
    }
    // `IS NULL` would be answered from the declaration, without a look at the rows.
    const struct query *look_again =
        SQL("SELECT 1 FROM event_problems NOT INDEXED WHERE (typeof(event_id), typeof(position),"
            " typeof(problem)) <> ('integer', 'integer', 'text') LIMIT 1");
    bool wrong = false;
    return !findings.false_alarm ||
           (query_exists(db, look_again, &wrong, err) &&
            (!wrong ||
             error_set(err, ERROR_INVALID, "it is damaged: a wrong value in event_problems")));
}

// In one step, which sees one moment however much the server writes meanwhile.
static bool copy_pages(struct db *source, const char *path, struct error *err)
{
    AUTO_CONNECTION struct db *copy = connection_new();
    sqlite3_backup *backup = NULL;
    if (sqlite3_open_v2(path, &copy->connection, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK ||
        !(backup = sqlite3_backup_init(copy->connection, "main", source->connection, "main"))) {
        return query_failed(copy, err);
    }
    int status = sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    if (status == SQLITE_FULL) {
        int64_t mib = 0;
        return query_integer(source,
                             SQL("SELECT (page_count * page_size >> 20) + 1 FROM "
                                 "pragma_page_count, pragma_page_size"),
                             &mib, err) &&
               error_set(err, ERROR_NO_SPACE,
                         "the disk has no room for the copy, of %" PRId64 " MiB", mib);
    }
    if (status != SQLITE_DONE) {
        return error_set(err, ERROR_SYSTEM, "%s", sqlite3_errstr(status));
    }
    return query_script(copy, "PRAGMA journal_mode = DELETE", err) && check_integrity(copy, err);
}

static void discard(char **partial)
{
    if (*partial) {
        unlink(*partial);
        free(*partial);
    }
}

// Yields a checked copy under a passing name beside `to`.
static bool copy_beside(const char *from, const char *to, char **partial, struct error *err)
{
    AUTO_CONNECTION struct db *source = connection_new();
    if (!open_source(source, from, err)) {
        return error_prefix(err, "cannot use %s", from);
    }
    AUTO_FREE char *name = string_format("%s.partial-XXXXXX", to);
    int fd = mkostemp(name, O_CLOEXEC);
    if (fd < 0) {
        return error_errno(err, "cannot write %s", to);
    }
    fd_close(&fd);
    *partial = TAKE(name);
    return copy_pages(source, *partial, err) || error_prefix(err, "cannot copy %s", from);
}

static bool put_in_place(const char *partial, const char *path, struct error *err)
{
    AUTO_FREE char *copy = string_copy(path);
    AUTO_CLOSE int folder_fd = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return (folder_fd >= 0 && rename(partial, path) == 0 && fsync(folder_fd) == 0) ||
           error_errno(err, "cannot write %s", path);
}

bool backup_write(const char *folder, const char *path, struct error *err)
{
    if (access(path, F_OK) == 0) {
        return error_set(err, ERROR_CONFLICT, "%s exists: name a new file", path);
    }
    AUTO_FREE char *database = string_format("%s/" DB_FILE, folder);
    CLEANUP(discard) char *partial = NULL;
    return copy_beside(database, path, &partial, err) && put_in_place(partial, path, err);
}

// One that is there already was made for an upgrade that failed or was undone, and is out of date.
bool backup_before_upgrade(const char *folder, int64_t version, struct error *err)
{
    AUTO_FREE char *database = string_format("%s/" DB_FILE, folder);
    AUTO_FREE char *path = string_format("%s/" UPGRADE_BACKUP "%" PRId64 ".db", folder, version);
    CLEANUP(discard) char *partial = NULL;
    if (!copy_beside(database, path, &partial, err) || !put_in_place(partial, path, err)) {
        return error_prefix(err,
                            "it was left as it is, since it must be backed up before an upgrade");
    }
    log_info("upgrading the database, whose backup is %s; that is deleted in %d days", path,
             UPGRADE_BACKUP_DAYS);
    return true;
}

static void *remove_file(void *path)
{
    if (unlink(path) == 0) {
        log_info("deleted %s, which an upgrade left", (char *)path);
    } else if (errno != ENOENT) {
        log_error("cannot delete %s: %s", (char *)path, strerror(errno));
    }
    free(path);
    return NULL;
}

// This also finds a partial copy that a crash left.
void backup_expire(const char *folder, int64_t now_ms)
{
    DIR *listing = opendir(folder);
    int folder_fd = listing ? dirfd(listing) : -1;
    for (const struct dirent *entry; folder_fd >= 0 && (entry = readdir(listing));) {
        struct stat file;
        pthread_t thread;
        if (text_starts_with(entry->d_name, UPGRADE_BACKUP) &&
            fstatat(folder_fd, entry->d_name, &file, 0) == 0 &&
            now_ms / 1000 - file.st_mtime >= UPGRADE_BACKUP_DAYS * 86400L) {
            // Freeing a large file takes a while.
            AUTO_FREE char *path = string_format("%s/%s", folder, entry->d_name);
            if (pthread_create(&thread, NULL, remove_file, path) == 0) {
                path = NULL;
                pthread_detach(thread);
            }
        }
    }
    if (listing) {
        closedir(listing);
    }
}

// The log goes too: left behind, it would be played into the restored database.
static bool move_aside(const char *folder, char **set_aside, struct error *err)
{
    static const char *const names[] = {DB_FILE, DB_FILE "-wal", DB_FILE "-shm"};
    for (size_t i = 0; i < ARRAY_COUNT(names); i++) {
        AUTO_FREE char *from = string_format("%s/%s", folder, names[i]);
        if (access(from, F_OK) != 0) {
            continue;
        }
        if (!*set_aside && !mkdtemp(*set_aside = string_format("%s/replaced-XXXXXX", folder))) {
            return error_errno(err, "cannot make a folder in %s", folder);
        }
        AUTO_FREE char *to = string_format("%s/%s", *set_aside, names[i]);
        if (rename(from, to) != 0) {
            return error_errno(err, "cannot move %s aside", from);
        }
    }
    return true;
}

// Root may restore the site of a service's own user.
static bool give_to_owner(const char *path, int folder_fd, struct error *err)
{
    struct stat folder;
    return geteuid() != 0 ||
           (fstat(folder_fd, &folder) == 0 && chown(path, folder.st_uid, folder.st_gid) == 0) ||
           error_errno(err, "cannot give %s to the data folder's owner", path);
}

bool backup_restore(const char *path, const char *folder, char **set_aside, struct error *err)
{
    *set_aside = NULL;
    AUTO_CONNECTION struct db *lock = connection_new();
    AUTO_FREE char *database = string_format("%s/" DB_FILE, folder);
    CLEANUP(discard) char *partial = NULL;
    return connection_lock_folder(lock, folder, err) &&
           copy_beside(path, database, &partial, err) &&
           give_to_owner(partial, lock->folder_fd, err) && move_aside(folder, set_aside, err) &&
           put_in_place(partial, database, err);
}
