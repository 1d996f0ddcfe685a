// Holds a problem to the rules in docs/problems.md that take a device to check. Loading a package
// has checked its form.
#pragma once

#include "judge/judge.h"

struct verify_settings {
    int passes;
    uint64_t seed; // not 0
};

// Returns {problem, passed, seconds, solutions, findings}, which the caller owns. A solution is
// {name, verdict}, and if right has `tolerance_used`, and on a GPU `time_us` and `gb_per_s`. A
// finding is a sentence about a broken rule.
MUST_USE cJSON *verify_problem(struct judge *judge, const struct problem *problem,
                               const struct verify_settings *settings);
