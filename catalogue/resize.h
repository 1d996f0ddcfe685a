// Cases made from others, for finding the smallest on which a solution fails.
#pragma once

#include "catalogue/problem.h"

// Whether the argument is a size that is not derived from others.
bool argument_is_free_size(const struct argument *argument);
// The allowed case that is nearest to `wishes`, by argument. It draws its inputs, and the
// parameters that are NaN there. False where the limits allow none.
MUST_USE bool problem_case_near(const struct problem *problem, const double *wishes,
                                struct problem_case *chosen);
// The problem's own case of that label, or else one with the sizes that the label gives.
MUST_USE bool problem_case_of_label(const struct problem *problem, const char *label,
                                    struct problem_case *chosen);
// Halves the largest sizes of `from` until it costs no more than `cost`, or can get no smaller.
struct problem_case problem_case_halved(const struct problem *problem,
                                        const struct problem_case *from, double cost);
