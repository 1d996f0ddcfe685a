// A solution as one CUDA file that builds with plain nvcc: it makes a round's inputs, calls solve,
// and checks the answer against the problem's reference, whose text it includes.
#pragma once

#include "base/buffer.h"
#include "catalogue/problem.h"

struct standalone {
    const struct problem *problem;
    const struct problem_case *chosen;
    uint64_t seed;
    const char *source;
    size_t source_bytes;
};

// The case with those sizes, which must be within the limits; or else the problem's case with that
// label; or else the first ranked one. Either may be NULL.
MUST_USE bool standalone_choose(const struct problem *problem, const cJSON *sizes,
                                const char *label, struct problem_case *chosen, struct error *err);

// Appends the program. Its first paragraph is a comment that says how to build it and run it under
// NVIDIA's tools.
MUST_USE bool standalone_write(const struct standalone *standalone, struct buffer *program,
                               struct error *err);
// The file name that the comment uses. The caller frees it.
MUST_USE char *standalone_name(const char *slug);
