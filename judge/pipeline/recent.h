// The last few submissions that compiled, in memory, so that a run and then a submit of one source
// compile it once. A zeroed struct is empty.
#pragma once

#include "judge/compiler/compiler.h"

#define RECENT_BUILDS 16

struct recent_build {
    unsigned char key[32];
    struct compilation compilation;
};

struct recent_builds {
    struct recent_build builds[RECENT_BUILDS];
    size_t stored; // ever
};

// Copies the compilation out. False where there is none.
MUST_USE bool recent_find(const struct recent_builds *recent, const struct compile_request *request,
                          struct compilation *compilation);
// Copies it in, unless it is large.
void recent_store(struct recent_builds *recent, const struct compile_request *request,
                  const struct compilation *compilation);
void recent_free(struct recent_builds *recent);
