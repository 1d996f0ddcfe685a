#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

void fd_close(int *fd)
{
    if (*fd >= 0) {
        close(fd_take(fd));
    }
}

int fd_take(int *fd)
{
    int taken = *fd;
    *fd = -1;
    return taken;
}

bool fd_read_all(int fd, struct buffer *into, struct error *err)
{
    char chunk[32 * KIB];
    for (;;) {
        ssize_t bytes = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk));
        if (bytes < 0) {
            return error_errno(err, "cannot read");
        }
        buffer_append(into, chunk, (size_t)bytes);
        if (into->overflowed) {
            return error_set(err, ERROR_TOO_LARGE, "larger than the limit of %llu KiB",
                             into->limit_bytes / KIB);
        }
        if (bytes == 0) {
            return true;
        }
    }
}

bool fd_write_all(int fd, const void *data, size_t bytes, struct error *err)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, bytes - done));
        if (written < 0) {
            return error_errno(err, "cannot write");
        }
        done += (size_t)written;
    }
    return true;
}

bool file_read(const char *path, struct buffer *into, struct error *err)
{
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return errno == ENOENT ? error_set(err, ERROR_NOT_FOUND, "%s: no such file", path)
                               : error_errno(err, "cannot open %s", path);
    }
    return fd_read_all(fd, into, err) || error_prefix(err, "%s", path);
}

bool file_write(const char *path, const void *data, size_t bytes, unsigned mode, struct error *err)
{
    AUTO_FREE char *temporary = string_format("%s.XXXXXX", path);
    AUTO_CLOSE int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0) {
        return error_errno(err, "cannot create %s", path);
    }
    bool written = fd_write_all(fd, data, bytes, err) || error_prefix(err, "%s", path);
    if (written && (fchmod(fd, mode) != 0 || rename(temporary, path) != 0)) {
        written = error_errno(err, "cannot replace %s", path);
    }
    if (!written) {
        unlink(temporary);
    }
    return written;
}

bool folder_make(const char *path, unsigned mode, struct error *err)
{
    AUTO_FREE char *partial = string_format("%s/", path);
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(partial, mode) != 0 && errno != EEXIST) {
            return error_errno(err, "cannot make the folder %s", partial);
        }
        *slash = '/';
    }
    return true;
}

static int delete_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void folder_delete(const char *path)
{
    nftw(path, delete_entry, 8, FTW_DEPTH | FTW_PHYS);
}

bool memfd_make(const char *name, size_t bytes, int *fd, struct error *err)
{
    AUTO_CLOSE int made = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (made < 0 || ftruncate(made, (off_t)bytes) != 0 ||
        fcntl(made, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL) != 0) {
        return error_errno(err, "cannot make the shared memory for %s", name);
    }
    *fd = fd_take(&made);
    return true;
}

bool memfd_from(const char *name, const void *data, size_t bytes, int *fd, struct error *err)
{
    AUTO_CLOSE int made = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (made < 0 || !fd_write_all(made, data, bytes, err) || lseek(made, 0, SEEK_SET) != 0 ||
        fcntl(made, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_WRITE | F_SEAL_SEAL) != 0) {
        return error_errno(err, "cannot hold %s in memory", name);
    }
    *fd = fd_take(&made);
    return true;
}
