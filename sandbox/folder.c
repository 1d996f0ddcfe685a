#include "sandbox/folder.h"

#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

char *folder_choose(void)
{
    uint64_t name;
    BUG_UNLESS(getrandom(&name, sizeof name, 0) == sizeof name);
    const char *parent = getenv("TMPDIR");
    return string_format("%s/warpjudge-box-%016" PRIx64, parent && *parent == '/' ? parent : "/tmp",
                         name);
}

static bool place_file(const char *path, int from, struct error *err)
{
    AUTO_CLOSE int source = from;
    AUTO_BUFFER struct buffer contents = {0};
    AUTO_FREE char *parent = string_copy(path);
    return fd_read_all(source, &contents, err) && folder_make(dirname(parent), 0755, err) &&
           file_write(path, buffer_text(&contents), contents.bytes, 0444, err);
}

bool folder_enter_new(const struct box_orders *orders, char **grants, struct error *err)
{
    umask(022);
    struct statvfs volume;
    if (mkdir(orders->folder, 0700) != 0 || chdir(orders->folder) != 0 ||
        statvfs(".", &volume) != 0) {
        return error_errno(err, "cannot make the folder %s", orders->folder);
    }
    if (volume.f_flag & ST_NOEXEC) {
        return error_set(err, ERROR_SYSTEM,
                         "no library can be loaded from %s, as its volume is mounted noexec; set "
                         "TMPDIR to another folder",
                         orders->folder);
    }
    for (int fd = orders->first_file_fd; *grants; grants++) {
        if (**grants == GRANT_FILE && !place_file(*grants + 1, fd++, err)) {
            return false;
        }
    }
    return !orders->uid || chown(".", orders->uid, orders->gid) == 0 ||
           error_errno(err, "cannot give a folder to user %u", orders->uid);
}

// Reaches each folder after what it holds.
static size_t walk(const char *path, bool removing)
{
    size_t bytes = 0;
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    BUG_UNLESS(tree);
    for (const FTSENT *entry; (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_F) {
            // An empty file takes room too.
            bytes += MAX((size_t)entry->fts_statp->st_blocks * S_BLKSIZE, 4 * KIB);
        }
        if (removing && entry->fts_info != FTS_D) {
            remove(entry->fts_path);
        }
    }
    fts_close(tree);
    return bytes;
}

size_t folder_measure(const char *path)
{
    return walk(path, false);
}

void folder_remove(const char *path)
{
    walk(path, true);
}
