// A job: what the queue holds and a slot performs.
#pragma once

#include "base/json.h"
#include "protocol/job_kind.h"

struct problem;

struct job {
    enum job_kind kind;
    const char *source;
    size_t source_bytes;
    uint64_t arrival; // of jobs that wait for the device, the lowest goes first

    const struct problem *problem;
    const cJSON *sizes; // of a sized kind; NULL for its usual cases
    int extra_passes;   // through the cases, each with new inputs
    uint64_t seed;      // 0 for a secret one
    bool bundled;       // the source is a package's own, so its build may be kept

    const char *const *arguments; // JOB_PLAY, ending with NULL
    bool fast_math;
    bool debug;

    const char *const *rivals; // JOB_COMPARE: more sources, ending with NULL
};
