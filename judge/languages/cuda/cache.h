// Finished compilations of our own files, and preludes, in path_of_cache. It only saves time: an
// entry that is missing, damaged or cannot be written is no error.
#pragma once

#include "judge/languages/cuda/compiler.h"

// Past this, the entries that were used longest ago are removed.
#define CACHE_MOST_BYTES (256 * MIB)

// The entry's path, which the caller frees. `inputs` holds all that the request gives the box; the
// tools' own identities are added here.
MUST_USE char *cache_path(const struct toolchain *toolchain, const struct buffer *inputs);

MUST_USE bool cache_load(const char *path, struct compilation *compilation);
void cache_store(const char *path, const struct compilation *compilation);

// For an entry that is plain bytes. Opening gives a descriptor that the caller closes, or -1.
MUST_USE int cache_open(const char *path);
void cache_write(const char *path, const struct buffer *contents);
bool cache_is_writable(void);
