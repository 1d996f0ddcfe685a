// One round of one case: every formula of the problem, worked out to numbers.
#pragma once

#include "catalogue/problem.h"

// How the referee fills an input. Values are uniform from `low` to `high`, both included for
// integers. Where `spike` is not 0, the first, the last and a few random elements are instead
// between half of it and all of it, with either sign if `low` is negative.
struct instance_data {
    double low;
    double high;
    double spike;
};

struct instance_argument {
    double value; // of a scalar; a float is already rounded to one
    uint64_t shape[PROBLEM_MAX_DIMENSIONS];
    size_t dimensions;
    uint64_t elements;
    struct instance_data data;
    // An output's element passes within tolerance * magnitude + floor.
    double tolerance;
    double floor;
};

struct instance {
    struct instance_argument arguments[PROBLEM_MAX_ARGUMENTS];
    double bytes;      // the least that any right solution moves through device memory
    double operations; // of the plain algorithm
};

// Draws the round's parameters, and each input's own mean and scale, from `seed`. Shapes depend on
// the case alone. Fails with ERROR_INVALID where a formula gives a value that makes no sense.
MUST_USE bool instance_draw(const struct problem *problem, const struct problem_case *chosen,
                            uint64_t seed, struct instance *instance, struct error *err);
