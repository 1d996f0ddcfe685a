// One of the "examples" of problem.json.
#pragma once

#include "catalogue/rules.h"

// The most values that an input given as a formula is kept as, and that a page shows of an array.
#define EXAMPLE_SHOWN_ELEMENTS 128

MUST_USE bool example_read(struct problem *problem, const cJSON *object,
                           struct problem_case *example, struct error *err);
