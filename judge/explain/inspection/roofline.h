// Where a solution stands against the limits of its device.
#pragma once

#include "catalogue/problem.h"
#include "judge/wire/peaks.h"
#include "protocol/result.h"

struct achievement {
    double bytes;
    double operations;
    double time_us;
    bool on_tensor_cores; // a kernel of the solution uses them
};

MUST_USE struct result_roofline roofline_describe(const struct problem *problem,
                                                  struct achievement achieved,
                                                  const struct peaks *peaks);
