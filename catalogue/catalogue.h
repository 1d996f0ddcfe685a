// All the problems of an installation: the bundled ones, and those in the operator's folder.
#pragma once

#include <pthread.h>

#include "base/buffer.h"
#include "catalogue/problem.h"

struct catalogue {
    struct problem **problems; // sorted by slug
    size_t count;
    // Where one thread changes it while others call catalogue_find; or NULL.
    pthread_mutex_t *lock;
};

// `own_folder` may be NULL. Fails on the first bad package, and on a slug that both folders have.
MUST_USE bool catalogue_load(const char *own_folder, struct catalogue *catalogue,
                             struct error *err);
void catalogue_free(struct catalogue *catalogue);
// NULL where there is none.
const struct problem *catalogue_find(const struct catalogue *catalogue, const char *slug);
// These two leave a problem that they take out to the caller, and return it, or NULL.
struct problem *catalogue_put(struct catalogue *catalogue, struct problem *problem);
struct problem *catalogue_remove(struct catalogue *catalogue, const char *slug);

// Loads one problem without reading the rest. Fails with ERROR_NOT_FOUND, naming a near slug.
MUST_USE bool catalogue_load_one(const char *own_folder, const char *slug, struct problem **problem,
                                 struct error *err);

// Whether it comes with warpjudge, and so is public, reference and all.
bool catalogue_is_bundled(const struct problem *problem);

// The text of problems/reference.cuh, the helpers that every reference includes.
MUST_USE bool catalogue_read_helpers(struct buffer *text, struct error *err);
