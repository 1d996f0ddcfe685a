// The box of one of the Python programs in judge/boxed/python.
#pragma once

#include "base/json.h"
#include "base/words.h"
#include "sandbox/sandbox.h"

struct python_box {
    struct sandbox_spec spec; // a runner's, with no limits; the caller adds the rest
    struct words arguments;
    struct words visible;
    struct sandbox_file files[2];
};

// Fills a zeroed box, which must not move. It holds `job`, and the source, cleaned.
MUST_USE bool python_box_make(const char *role, const cJSON *job, const char *source,
                              size_t source_bytes, struct python_box *box, struct error *err);
// Shows it a folder more.
void python_box_show(struct python_box *box, const char *folder);
void python_box_free(struct python_box *box);
#define AUTO_PYTHON_BOX CLEANUP(python_box_free)
