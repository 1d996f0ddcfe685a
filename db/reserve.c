#include "db/reserve.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "db/query.h"

#define RESERVE_FILE "reserve"
#define RESERVE_MAX_BYTES ((int64_t)(16 * MIB))
#define LEAST_PIECE_BYTES ((int64_t)(4 * KIB))

struct disk {
    int64_t free_bytes;
    int64_t reserve_bytes;
};

// A file system that states no size is taken to have room.
static struct disk disk_read(const struct db *db)
{
    struct statvfs disk;
    if (fstatvfs(db->folder_fd, &disk) != 0 || !disk.f_blocks) {
        return (struct disk){INT64_MAX / 2, RESERVE_MAX_BYTES};
    }
    int64_t eighth = (int64_t)(disk.f_blocks / 8 * disk.f_frsize);
    return (struct disk){(int64_t)(disk.f_bavail * disk.f_frsize),
                         eighth < RESERVE_MAX_BYTES ? eighth : RESERVE_MAX_BYTES};
}

static int64_t file_bytes(const struct db *db, const char *name)
{
    struct stat file;
    return fstatat(db->folder_fd, name, &file, 0) == 0 ? file.st_size : 0;
}

int64_t reserve_bytes(const struct db *db)
{
    return disk_read(db).reserve_bytes;
}

void reserve_release(struct db *db)
{
    reserve_release_part(db, reserve_bytes(db));
}

void reserve_release_part(struct db *db, int64_t bytes)
{
    int64_t lacking = bytes - disk_read(db).free_bytes;
    if (lacking > 0) {
        int64_t held = file_bytes(db, RESERVE_FILE);
        // Shortened, not removed: a full disk may have no room for a new file.
        AUTO_CLOSE int fd = openat(db->folder_fd, RESERVE_FILE, O_WRONLY | O_CLOEXEC);
        db->reserve_released |= ftruncate(fd, held > lacking ? held - lacking : 0) == 0;
        // What these writes add to the log must come back too.
        db->scrub_owed = true;
    }
}

bool reserve_is_released(const struct db *db)
{
    return db->reserve_released;
}

void reserve_refill(struct db *db)
{
    db->reserve_released = false;
    int64_t wanted = reserve_bytes(db);
    // Only trying tells how much there is: root may use more than the disk says is free.
    for (int64_t piece = wanted; piece >= LEAST_PIECE_BYTES; piece /= 2) {
        int64_t held = file_bytes(db, RESERVE_FILE);
        if (held >= wanted) {
            return;
        }
        AUTO_CLOSE int fd = openat(db->folder_fd, RESERVE_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
        (void)posix_fallocate(fd, held, piece < wanted - held ? piece : wanted - held);
    }
}

bool disk_use_read(struct db *db, struct disk_use *use, struct error *err)
{
    // There are free pages only in a database that could not be compacted yet.
    int64_t reusable_bytes = 0;
    if (!query_integer(
            db,
            SQL("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"),
            &reusable_bytes, err)) {
        return false;
    }
    struct disk disk = disk_read(db);
    int64_t spare_bytes = disk.free_bytes + reusable_bytes + file_bytes(db, RESERVE_FILE);
    *use = (struct disk_use){file_bytes(db, DB_FILE) + file_bytes(db, DB_FILE "-wal"),
                             disk.free_bytes, spare_bytes < 2 * disk.reserve_bytes};
    return true;
}
