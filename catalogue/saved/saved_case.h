// A call of the author's own PyTorch or NumPy function, saved in a package as
// saved/NAME.safetensors or as saved/NAME/ARGUMENT.npy. Only `problem verify` reads these.
#pragma once

#include "catalogue/problem.h"

#define SAVED_FOLDER "saved"
#define SAVED_CASE_MAX_BYTES (64 * MIB)

struct saved_case {
    struct problem_case chosen; // its scalars, which need not keep to the limits
    // By argument, in row-major order, or NULL. The argument's type holds each value's magnitude.
    double *inputs[PROBLEM_MAX_ARGUMENTS];
    double *outputs[PROBLEM_MAX_ARGUMENTS];
};

// `name` is that of a file or folder in saved/. The caller frees *saved, even after a failure.
MUST_USE bool saved_case_read(const struct problem *problem, const char *name,
                              struct saved_case *saved, struct error *err);
void saved_case_free(struct saved_case *saved);
#define AUTO_SAVED_CASE CLEANUP(saved_case_free)
