// Starts a new package from the template: a small problem that already works.
#pragma once

#include "base/error.h"

// Writes the folder `slug` in `parent`, which is made if need be. Fails with ERROR_CONFLICT, having
// changed nothing, where that folder exists or a bundled problem has the slug.
MUST_USE bool scaffold_write(const char *parent, const char *slug, struct error *err);
