// A problem's files in memory, as they are edited, stored and sent. A zeroed package is empty.
#pragma once

#include "base/buffer.h"
#include "base/json.h"

#define PACKAGE_MAX_BYTES (4 * MIB)
#define PACKAGE_MAX_FILES 128
#define PACKAGE_NAME_MAX_BYTES 160
#define PACKAGE_MAX_DEPTH 3

struct package_file {
    char *name; // such as solutions/plain.accepted.cu
    struct buffer content;
};

struct package {
    struct package_file *files; // by name
    size_t count;
};

void package_free(struct package *package);
#define AUTO_PACKAGE CLEANUP(package_free)

// NULL where there is none.
const struct package_file *package_find(const struct package *package, const char *name);
// Adds a file, or replaces it. Source text loses its byte-order mark and carriage returns, and
// becomes UTF-8. Fails with ERROR_INVALID on a name that could not safely be a path, and with
// ERROR_TOO_LARGE past the limits.
MUST_USE bool package_put(struct package *package, const char *name, const char *data, size_t bytes,
                          struct error *err);
void package_remove(struct package *package, const char *name);
bool package_file_is_text(const struct package_file *file);

// A hash in hexadecimal.
struct digest {
    char text[65];
};

bool digest_is_valid(const char *text);
struct digest package_file_digest(const struct package_file *file);
struct digest package_digest(const struct package *package);
// Of all but the Markdown files, which no verification reads.
struct digest package_code_digest(const struct package *package);

// An object with a member for each file: its text, or {"base64": ...}. The caller owns it.
MUST_USE cJSON *package_to_json(const struct package *package);
MUST_USE bool package_from_json(const cJSON *files, struct package *package, struct error *err);

// Reads all but the hidden files. With `skipped`, which gains a line for each, it leaves out those
// that it cannot take instead of failing, and takes a judge's files first.
MUST_USE bool package_read_folder(const char *folder, struct package *package,
                                  struct buffer *skipped, struct error *err);
// PARENT/DIGEST/SLUG, which the caller frees.
MUST_USE char *package_path(const char *parent, const char *digest, const char *slug);
// Of a path that it has made. The caller frees it.
MUST_USE char *package_digest_of_path(const char *folder);
// Makes that folder hold just these files, for this user only, and yields that path for the
// caller to free. Writes nothing if it does already. Any number of threads may do this at once.
MUST_USE bool package_install(const struct package *package, const char *parent, const char *slug,
                              char **folder, struct error *err);
