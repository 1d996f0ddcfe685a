// The mutation operators: each is a kind of mistake, and finds the places where it could be made.
#pragma once

#include "judge/mutation/tokens.h"

// Where two make the same change, it is named after the first.
// clang-format off
#define MUTATION_OPERATORS(X) \
    X(GRID, grid) \
    X(STRIDE, stride) \
    X(BARRIER, barrier) \
    X(ATOMIC, atomic) \
    X(EPSILON, epsilon) \
    X(BOUND, bound) \
    X(GUARD, guard) \
    X(TERM, term) \
    X(INDEX, index) \
    X(OPERATOR, operator) \
    X(CONSTANT, constant) \
    X(STATEMENT, statement) \
    X(TYPE, type)
// clang-format on

#define MUTATION_CONSTANT_OF(constant, word) MUTATION_##constant,
enum mutation_operator {
    MUTATION_OPERATORS(MUTATION_CONSTANT_OF) MUTATION_OPERATOR_COUNT,
};

extern const char *const mutation_operator_names[MUTATION_OPERATOR_COUNT];

struct edit {
    enum mutation_operator made_by;
    struct span replaced; // never empty
    char *text;
};

struct edits {
    struct edit *items;
    size_t count;
};

// Appends every edit of every operator, in the order of the operators and then of the source.
void operators_find_edits(const struct tokens *tokens, struct edits *edits);
void edits_free(struct edits *edits);
#define AUTO_EDITS CLEANUP(edits_free)
