// Whole files and descriptors. Every descriptor made here is close-on-exec.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

// Closes a descriptor that is not negative, and leaves -1.
void fd_close(int *fd);
#define AUTO_CLOSE CLEANUP(fd_close)
// Gives up ownership: returns the descriptor and leaves -1.
MUST_USE int fd_take(int *fd);

// Appends what remains of `fd`. Fails with ERROR_TOO_LARGE past the buffer's limit.
MUST_USE bool fd_read_all(int fd, struct buffer *into, struct error *err);
MUST_USE bool fd_write_all(int fd, const void *data, size_t bytes, struct error *err);

// Appends the file. Fails with ERROR_NOT_FOUND, ERROR_TOO_LARGE or ERROR_SYSTEM, naming the path.
MUST_USE bool file_read(const char *path, struct buffer *into, struct error *err);
// Replaces the file in one step, so that a reader sees all of it or none.
MUST_USE bool file_write(const char *path, const void *data, size_t bytes, unsigned mode,
                         struct error *err);
// Makes a folder and its parents, where missing.
MUST_USE bool folder_make(const char *path, unsigned mode, struct error *err);
// Deletes what it can of a folder and all that it holds. Follows no link.
void folder_delete(const char *path);

// An anonymous file of `bytes` zeros, whose size is sealed: a box that maps it cannot shrink it
// under another process.
MUST_USE bool memfd_make(const char *name, size_t bytes, int *fd, struct error *err);
// An anonymous file that holds `data`, sealed against any change, and positioned at its start.
MUST_USE bool memfd_from(const char *name, const void *data, size_t bytes, int *fd,
                         struct error *err);
