#include "db/wal.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/memory.h"
#include "db/connection.h"
#include "db/query.h"
#include "db/reserve.h"

#define PAGE_BYTES 4096

struct wal {
    int pages;
    int copied_pages;     // of those, the ones that are in the database too
    int checkpoint_pages; // few enough to copy without holding anybody up, and within the reserve
    // While a reader holds on, a backup for one, more piles up than the caller can wait for.
    bool copying;
    pthread_t copier;
    char *path;
    int pages_at_start;
    // What the copier found, or -1. These are its own until it is joined.
    int copier_pages;
    int copier_copied_pages;
};

static bool is_far_behind(const struct wal *wal)
{
    return wal->pages - wal->copied_pages > 2 * wal->checkpoint_pages;
}

// A reader that is in the way is SQLITE_BUSY, with as much copied as that reader allows.
static int checkpoint(struct wal *wal, sqlite3 *connection, int mode)
{
    int pages = -1;
    int copied_pages = -1;
    sqlite3_busy_timeout(connection, 0);
    int status = sqlite3_wal_checkpoint_v2(connection, "main", mode, &pages, &copied_pages);
    sqlite3_busy_timeout(connection, DB_BUSY_LIMIT_MS);
    if (pages >= 0) {
        wal->pages = pages;
        wal->copied_pages = copied_pages;
    }
    return status;
}

static int on_commit(void *context, sqlite3 *connection, const char *schema, int pages)
{
    (void)schema;
    struct wal *wal = context;
    wal->copied_pages = pages <= wal->pages ? 0 : wal->copied_pages;
    wal->pages = pages;
    if (pages >= wal->checkpoint_pages && !is_far_behind(wal)) {
        checkpoint(wal, connection, SQLITE_CHECKPOINT_PASSIVE);
    }
    return SQLITE_OK;
}

void wal_start(struct db *db)
{
    db->wal = memory_new(1, sizeof *db->wal);
    *db->wal = (struct wal){.checkpoint_pages = (int)(reserve_bytes(db) / 4 / PAGE_BYTES),
                            .path = string_copy(sqlite3_db_filename(db->connection, "main"))};
    sqlite3_wal_hook(db->connection, on_commit, db->wal);
    db->scrub_owed = checkpoint(db->wal, db->connection, SQLITE_CHECKPOINT_TRUNCATE) != SQLITE_OK;
}

void wal_stop(struct db *db)
{
    AUTO_FREE struct wal *wal = TAKE(db->wal);
    if (wal) {
        sqlite3_wal_hook(db->connection, NULL, NULL);
        BUG_UNLESS(!wal->copying || pthread_join(wal->copier, NULL) == 0);
        free(wal->path);
    }
}

bool wal_is_long(const struct db *db)
{
    return db->wal->pages > 2 * db->wal->checkpoint_pages;
}

bool wal_is_being_copied(const struct db *db)
{
    return db->wal->copying;
}

bool wal_scrub_is_owed(const struct db *db)
{
    return db->scrub_owed || db->wal->copying || wal_is_long(db);
}

// A passive checkpoint takes no lock that a writer needs.
static void *copy_log(void *context)
{
    struct wal *wal = context;
    AUTO_CONNECTION struct db *own = connection_new();
    AUTO_JSON cJSON *row = NULL;
    bool copied =
        sqlite3_open_v2(wal->path, &own->connection, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
        query_row(own, SQL("PRAGMA wal_checkpoint(PASSIVE)"), &row, &(struct error){0});
    wal->copier_pages = copied ? (int)json_integer(row, "log") : -1;
    wal->copier_copied_pages = (int)json_integer(row, "checkpointed");
    return NULL;
}

bool wal_scrub(struct db *db, struct error *err)
{
    struct wal *wal = db->wal;
    reserve_release_part(db, (int64_t)(wal->pages - wal->copied_pages) * PAGE_BYTES);
    if (wal->copying) {
        if (pthread_tryjoin_np(wal->copier, NULL) != 0) {
            return true;
        }
        wal->copying = false;
        if (wal->copier_pages < 0) {
            return error_set(err, ERROR_SYSTEM, "cannot copy the log into %s", wal->path);
        }
        // Another program may have emptied the log, which only the copier or a commit would show.
        wal->pages = wal->pages == wal->pages_at_start ? wal->copier_pages : wal->pages;
        wal->copied_pages = wal->copier_pages <= wal->pages ? wal->copier_copied_pages : 0;
        if (is_far_behind(wal)) {
            return true;
        }
    }
    if (is_far_behind(wal)) {
        wal->pages_at_start = wal->pages;
        wal->copying = pthread_create(&wal->copier, NULL, copy_log, wal) == 0;
        return wal->copying || error_set(err, ERROR_SYSTEM, "cannot start a thread");
    }
    int status = checkpoint(wal, db->connection, SQLITE_CHECKPOINT_TRUNCATE);
    db->scrub_owed = status != SQLITE_OK;
    return status == SQLITE_OK || status == SQLITE_BUSY || query_failed(db, err);
}
