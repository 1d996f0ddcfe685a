// The sizes at which the emulator runs a solution for its modelled cost. They depend on the problem
// alone, never on the host.
#pragma once

#include "catalogue/problem.h"

#define LARGE_CASES 3

struct cost_cases {
    struct problem_case counted;
    // The first is the ranked case, or else the largest that takes a few seconds. The others are
    // ever smaller, for solutions that do much more work than the problem needs.
    struct problem_case large[LARGE_CASES];
};

// Reads problem.json's `counted`, which may be NULL, once the problem has its cases.
MUST_USE bool cost_cases_read(struct problem *problem, const cJSON *sizes, struct error *err);
// False where the emulator can afford none but an example, whose answer everybody knows.
MUST_USE bool cost_cases_choose(const struct problem *problem, struct cost_cases *cases);
// What it takes the emulator to run and check a case, as a share of what a large case may take.
double cost_cases_effort(const struct problem *problem, const struct problem_case *chosen);
