// The steps of a build, as `nvcc --dryrun` lists them, and which must wait for which.
//
//   preprocess ── cudafe++ ──┬── g++ ── link        nvcc runs these one after another. Most of the
//   preprocess ── cicc ──────┴── ptxas              time goes to cudafe++, cicc and g++.
#pragma once

#include <stddef.h>

#include "base/error.h"

#define PLAN_MAX_STEPS 32

struct plan {
    struct plan_step {
        char *command;  // for the shell
        unsigned after; // a bit for each step that must succeed first, always an earlier one
        bool writes_ptx;
        bool compiles_host;
        const char *preprocessed; // the file that a preprocessor writes, or NULL
    } steps[PLAN_MAX_STEPS];
    size_t count;
};

// Changes `listing` and points into it. Also sets the variables and writes the files that the steps
// expect to find.
MUST_USE bool plan_make(char *listing, struct plan *plan, struct error *err);
