// What a loaded problem holds beyond problem.h. Private to package/. A formula's names are the
// problem's scalars, by argument; one that the package leaves out is NULL.
#pragma once

#include "catalogue/formula.h"
#include "catalogue/problem.h"

struct argument_rules {
    const char *about;
    const struct formula *min; // of a scalar, or of an input's values
    const struct formula *max;

    const struct formula *step;
    const struct formula *value;    // of a derived size
    const struct formula *draw_min; // of a parameter, where rounds keep to part of its range
    const struct formula *draw_max;
    const double *choices; // rising
    size_t choice_count;
    uint32_t needs; // a bit for each scalar that its formulas name

    const struct formula *shape[PROBLEM_MAX_DIMENSIONS];
    size_t dimensions;
    const struct formula *spike;
    double drift;
    double shrink;
    const char *values; // describes an input in place of its range
    const struct formula *tolerance;
    const struct formula *floor;
};

struct string_list {
    const char **items;
    size_t count;
};

struct problem_details {
    const char *difficulty;
    const char *statement;
    struct string_list tags;
    struct string_list hints;
    const struct formula *bytes;
    const struct formula *operations;
    const struct problem_case *counted; // for the modelled cost; NULL where it is left to us
    size_t scalar_order[PROBLEM_MAX_ARGUMENTS]; // each after those that it needs
    size_t scalar_count;
    void **owned; // every allocation of the problem
    size_t owned_count;
};

// Returns `memory`, which is now freed with the problem.
void *problem_own(struct problem *problem, void *memory) __attribute__((returns_nonnull));
// The argument's index, or argument_count where there is none of that name.
size_t problem_find_argument(const struct problem *problem, const char *name);
const struct problem_case *problem_first_ranked(const struct problem *problem);
