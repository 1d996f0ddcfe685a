// A worker's latest compilations of submissions, in memory, so that a run and then a submit of one
// source compile it once, even where the second arrives while the first is still compiling.
#pragma once

#include <pthread.h>

#include "judge/languages/cuda/compiler.h"

#define RECENT_BUILDS_BYTES (64 * MIB)

struct recent_builds {
    pthread_mutex_t lock;
    struct recent_build *newest;
    size_t compiled; // ever
};

// As compiler_run, for a source with no headers. Safe from any thread.
MUST_USE bool recent_compile(struct recent_builds *recent, const struct toolchain *toolchain,
                             const struct compile_request *request, int cancel_fd,
                             struct compilation *compilation, struct error *err);
void recent_free(struct recent_builds *recent);
