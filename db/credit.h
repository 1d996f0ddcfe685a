// How much of a problem's correctness an attempt in a screen has earned.
#pragma once

#include <math.h>

#include "protocol/result.h"

#define CREDIT_SMALL_PERCENT 30
#define CREDIT_EDGES_PERCENT 10
#define CREDIT_LARGE_PERCENT 60

// Each case that fails cancels one that passed, so that luck earns nothing.
static inline double credit_of_group(const struct result_case_group *group)
{
    double share = group->total > 0 ? (double)group->passed / (double)group->total : 0;
    return fmin(1, fmax(0, 2 * share - 1));
}

// From 0 to 1. A group without cases leaves its weight to the others. The edges earn nothing alone,
// since code that does nothing often passes them.
static inline double credit_of(const struct result_case_groups *groups)
{
    double earned = CREDIT_SMALL_PERCENT * credit_of_group(&groups->small) +
                    CREDIT_LARGE_PERCENT * credit_of_group(&groups->large);
    double offered = CREDIT_SMALL_PERCENT * (groups->small.total > 0) +
                     CREDIT_LARGE_PERCENT * (groups->large.total > 0);
    if (earned > 0 || offered == 0) {
        earned += CREDIT_EDGES_PERCENT * credit_of_group(&groups->edges);
    }
    offered += CREDIT_EDGES_PERCENT * (groups->edges.total > 0);
    return offered > 0 ? earned / offered : 0;
}
