// A Triton submission while an executor has it: the kernels that are compiled so far, and what its
// autotuners have chosen. Nothing else lasts from one call of solve to the next.
#pragma once

#include "catalogue/problem.h"
#include "judge/languages/cuda/compiler.h"

struct judge;

struct triton_program {
    const struct judge *judge; // that compiles for it
    const struct problem *problem;
    const char *source; // the job's
    size_t source_bytes;
    cJSON *kernels;        // the metadata of each, by its name
    struct buffer modules; // that the executor has yet to get
    int late_compiles;     // those that a call had to wait for
    int64_t late_compiles_ms;
    cJSON *choices;
    bool autotunes;
    cJSON *tuned_cases; // a member for each label
};

// Adds the kernels of a compilation that is done.
void triton_program_add(struct triton_program *program, const struct compilation *compilation);
// Passes over a key that is malformed or known, or for which there is no room.
void triton_program_choose(struct triton_program *program, const char *key, int choice);
// Takes NULL, and leaves it.
void triton_program_free(struct triton_program **program);
