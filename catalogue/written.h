// Inputs whose values problem.json writes, as a list or as a formula of the index: all those of an
// example, and some of a pattern's.
#pragma once

#include "catalogue/instance.h"

bool case_writes_input(const struct problem_case *chosen, size_t argument);
// False where the case writes every input. Otherwise a round draws and prepares them all, and then
// replaces those that the case writes.
bool case_draws_inputs(const struct problem *problem, const struct problem_case *chosen);

struct written_input {
    const struct problem *problem;
    const struct problem_case *chosen;
    const struct instance *instance; // of the round
    uint64_t seed;                   // of the round
    size_t argument;
};

// Stores elements 0, stride, 2 * stride and so on, `count` of them. Fails with ERROR_INVALID where
// one is outside the input's type, or the range that the problem's page states.
MUST_USE bool written_input_sample(const struct written_input *input, uint64_t stride,
                                   uint64_t count, double *values, struct error *err);
// The same for all of them. The caller frees *values, even after a failure.
MUST_USE bool written_input_values(const struct written_input *input, double **values,
                                   struct error *err);
