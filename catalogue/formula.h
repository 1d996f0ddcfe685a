// The arithmetic that problem.json writes as strings, such as "min(31, rows) - 1".
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define FORMULA_MAX_BYTES 400
#define FORMULA_MAX_DEPTH 24
#define FORMULA_MAX_NAMES 32

struct formula;

// names[i], unless NULL, stands for values[i] of formula_evaluate. The caller frees the formula
// with free. Fails with ERROR_INVALID, saying what was expected and where.
MUST_USE bool formula_parse(const char *text, const char *const *names, size_t name_count,
                            struct formula **formula, struct error *err);
// In double precision, so "/" does not round. May give an infinity or NaN.
double formula_evaluate(const struct formula *formula, const double *values);

// Where a formula's random numbers come from. random(k) depends on k and `seed` alone, and each
// uniform(a, b) advances `state`.
struct formula_random {
    uint64_t seed;
    uint64_t state;
};

// formula_evaluate, for a formula that may be random.
double formula_draw(const struct formula *formula, const double *values,
                    struct formula_random *random);
bool formula_is_random(const struct formula *formula);
// Bit i is set where it has names[i]. 0 for NULL.
uint32_t formula_names(const struct formula *formula);
const char *formula_text(const struct formula *formula);
