// The files and folders of packages.
#pragma once

#include <dirent.h>

#include "base/buffer.h"
#include "base/error.h"

#define PACKAGE_FILE_MAX_BYTES MIB

// Reads UTF-8 text into an empty buffer, without a byte-order mark or carriage returns.
MUST_USE bool package_read_text(const char *folder, const char *name, struct buffer *text,
                                struct error *err);

struct listing {
    struct dirent **entries; // in byte order, without those that start with a dot
    int count;
};

// Fails with ERROR_NOT_FOUND where there is no such folder.
MUST_USE bool listing_read(const char *folder, struct listing *listing, struct error *err);
void listing_free(struct listing *listing);
#define AUTO_LISTING CLEANUP(listing_free)
