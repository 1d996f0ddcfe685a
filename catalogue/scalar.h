// The values that a size or a parameter may take. Each function is given `scalars`, by argument,
// in which those that the argument needs are known.
#pragma once

#include "catalogue/rules.h"

struct scalar_range {
    double least; // both are allowed values
    double most;
    double step; // 0 where any number between will do
};

// Fails with ERROR_INVALID where no value is allowed, or the limits do not suit the type.
MUST_USE bool scalar_range(const struct argument *argument, const double *scalars,
                           struct scalar_range *range, struct error *err);
// The allowed value nearest to `wish`, which may be infinite.
double scalar_nearest(const struct argument *argument, const struct scalar_range *range,
                      double wish);
// An allowed value, from `share` in [0, 1); each is as likely as another.
double scalar_pick(const struct argument *argument, const struct scalar_range *range, double share);
// Sets scalars[index] to the allowed value nearest to `wish`, or to a derived size's own value.
MUST_USE bool scalar_settle(const struct problem *problem, size_t index, double wish,
                            double *scalars, struct error *err);
// Fails with ERROR_INVALID, naming the limit that `value` breaks.
MUST_USE bool scalar_check(const struct argument *argument, const double *scalars, double value,
                           struct error *err);
