// A package as a zip or a tar. The one home of libarchive. Nothing here touches the disk.
#pragma once

#include "catalogue/package.h"

// Room for a tar of the largest package, with its headers and a few hidden files.
#define ARCHIVE_MAX_BYTES (PACKAGE_MAX_BYTES + MIB)

// Reads a zip, a tar or a gzipped tar, from anybody. problem.json lies at its top, or in its one
// folder. Hidden files are left out. Fails with ERROR_INVALID or ERROR_TOO_LARGE, naming the cause.
MUST_USE bool package_from_archive(const char *data, size_t bytes, struct package *package,
                                   struct error *err);
// Appends a zip that has the files in a folder of that name.
MUST_USE bool package_to_zip(const struct package *package, const char *folder, struct buffer *zip,
                             struct error *err);
