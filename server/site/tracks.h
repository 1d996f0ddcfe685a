// Learning tracks, from a file whose format docs/reference/site.md gives.
#pragma once

#include "catalogue/catalogue.h"

// Yields an array of Track, with each step's `source` and without `solved`. A step whose problem is
// not installed is left out, and so is a track with no steps. Fails with ERROR_INVALID.
MUST_USE bool tracks_load(const char *path, const struct catalogue *catalogue, cJSON **tracks,
                          struct error *err);
