// What a rehearsal hands back: a line of JSON for each kernel. Submitted Python has run in its box,
// so it may have written anything.
#pragma once

#include "base/buffer.h"
#include "base/json.h"

// All kernels' metadata must fit in one answer to the runner.
#define TRITON_METADATA_BYTES 760
#define TRITON_NAME_BYTES 140

struct triton_kernel {
    char *name;
    cJSON *metadata; // which only the submission's own Python interprets
    char *ptx;       // NULL where it does not compile
};

struct triton_kernels {
    struct triton_kernel *items;
    size_t count;
    bool started; // Triton could be imported
};

// Fills zeroed `kernels` with up to `most`. It passes over a line that is malformed or too large,
// and a name that came before or is in `known`, which may be NULL.
void triton_kernels_read(const struct buffer *text, const cJSON *known, size_t most,
                         struct triton_kernels *kernels);
void triton_kernels_free(struct triton_kernels *kernels);

bool triton_metadata_fits(const cJSON *metadata);
// Takes the next line off `*rest`, and parses it. NULL where it is no JSON.
MUST_USE cJSON *triton_record_take(const char **rest);
