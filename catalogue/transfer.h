// Problem packages on their way from the server to a worker host that lacks their version.
#pragma once

#include "catalogue/problem.h"

// The files that a judge needs, as an object of texts by name, which the caller owns.
MUST_USE cJSON *package_pack(const struct problem *problem);

// The versions that a host has: installed, or fetched into its cache.
struct package_cache {
    const char *own_problems; // a folder, or NULL
    cJSON *found;
};

// The folder of that version, or "" where it is the installed one; NULL where the host lacks it.
// Valid until the cache is cleared.
const char *package_cache_find(struct package_cache *packages, const char *slug,
                               const char *version);
// Keeps a package for parcel_find. Fails unless it is that version as this host reads it.
MUST_USE bool package_unpack(const char *slug, const char *version, const cJSON *files,
                             struct error *err);
void package_cache_clear(struct package_cache *packages);
