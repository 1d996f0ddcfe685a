// Problem packages on their way from the server to a worker host that lacks them.
#pragma once

#include "catalogue/problem.h"
#include "protocol/job.h"

// The files in a folder, as package_to_json gives them. What cannot be read is left out, and is
// missed by package_unpack.
MUST_USE cJSON *package_pack(const char *folder);

// The packages that a host has: bundled, or fetched into its cache. A zeroed one is empty.
struct package_cache {
    cJSON *found;
};

// Of a job it reads only the members that name its problem. Yields the folder of that package, or
// "" where the judge needs none; NULL where the host lacks it. Valid until the cache is cleared.
const char *package_cache_find(struct package_cache *packages, const struct job *job);
// Keeps the files for package_cache_find. Fails unless they are the job's package, and its version
// as this host reads it.
MUST_USE bool package_unpack(struct package_cache *packages, const struct job *job,
                             const cJSON *files, struct error *err);
void package_cache_clear(struct package_cache *packages);
