// The cases of problem.json that write their inputs: the "examples" and the "patterns".
#pragma once

#include "catalogue/rules.h"

// The most values that an example's formula is kept as, and that a page shows of an array.
#define EXAMPLE_SHOWN_ELEMENTS 128

MUST_USE bool example_read(struct problem *problem, const cJSON *object,
                           struct problem_example *example, struct error *err);
MUST_USE bool pattern_read(struct problem *problem, const cJSON *object,
                           struct problem_case *pattern, struct error *err);
