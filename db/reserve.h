// Disk space that is held back in a file beside the database. Deleting takes space before it gives
// any back, and so do starting and signing in, so a full disk would otherwise have no way out.
#pragma once

#include "db/db.h"

// 16 MiB, or an eighth of a small disk.
int64_t reserve_bytes(const struct db *db);
// Where less than the reserve's size is free, gives up enough of it to make that much free. Call it
// before a write that leads out of that state.
void reserve_release(struct db *db);
// The same for a smaller write, since whatever filled the disk may take what is released.
void reserve_release_part(struct db *db, int64_t bytes);
#define FEW_ROWS_BYTES ((int64_t)(256 * KIB))
bool reserve_is_released(const struct db *db);
// Makes the reserve, or takes back as much of it as there is room for. Not while the log is being
// copied, which may need that room.
void reserve_refill(struct db *db);

struct disk_use {
    int64_t database_bytes; // with its log
    int64_t free_bytes;
    // Less is free than the reserve holds. That much is left to the verdicts and drafts of those
    // who are at work, so nothing large may be added.
    bool full;
};

MUST_USE bool disk_use_read(struct db *db, struct disk_use *use, struct error *err);
