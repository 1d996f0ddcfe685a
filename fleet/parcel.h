// Problem packages on their way from the server to a worker host that lacks their version.
#pragma once

#include "package/problem.h"

// The files that a judge needs, as an object of texts by name, which the caller owns.
MUST_USE cJSON *parcel_pack(const struct problem *problem);

// The versions that a host has: installed, or fetched into its cache.
struct parcel_shelf {
    const char *own_problems; // a folder, or NULL
    cJSON *found;
};

// The folder of that version, or "" where it is the installed one; NULL where the host lacks it.
// Valid until the shelf is cleared.
const char *parcel_find(struct parcel_shelf *shelf, const char *slug, const char *version);
// Keeps a parcel for parcel_find. Fails unless it is that version as this host reads it.
MUST_USE bool parcel_unpack(const char *slug, const char *version, const cJSON *parcel,
                            struct error *err);
void parcel_shelf_clear(struct parcel_shelf *shelf);
