// Which of a problem's cases a job runs, and which of those it times.
#pragma once

#include "catalogue/cost_cases.h"
#include "judge/slots/judging.h"

// How much a case may cost, and all of a job's together, for the emulator to run it.
#define EMULATOR_BUDGET 3e7
// How much the case that is chosen for an analysis may cost, and one that a person asks for.
#define ANALYSIS_BUDGET 2e7
#define ANALYSIS_MOST_COST 6e7

// It starts zeroed, and must not move.
struct plan {
    const struct problem_case **cases; // those to time come last
    size_t count;
    size_t timed_count;
    struct problem_case single;
    bool has_cost;
    struct cost_cases costed;
    const struct problem_case **left_out; // by the emulator, in the problem's order
    size_t left_out_count;
    // Those that are run with the cost follow the others in `cases`, and are not among `count`.
    size_t extra_count; // left-out cases that take little time
    size_t later_count; // those, and then `costed`
};

void plan_free(struct plan *plan);
#define AUTO_PLAN CLEANUP(plan_free)

enum case_choice {
    ALL_CASES,
    ONLY_EXAMPLES,
};

// A plan gets one of these two. A GPU times the ranked cases. The emulator takes what fits its
// budget, and the result lists the rest.
void plan_cases(struct judging *judging, enum case_choice choice, struct plan *plan);
// The job's own sizes, or else the largest case within `usual_cost`; a GPU times it. Decides the
// result where the sizes cannot be run, or cost the emulator more than `most_cost`.
void plan_one_case(struct judging *judging, double usual_cost, double most_cost, struct plan *plan);

// Tells the judging which cases it will run, before its submission is compiled.
void plan_foresee(const struct plan *plan, struct judging *judging);

// On the emulator, adds the cases for the modelled cost.
void plan_cost(const struct judging *judging, struct plan *plan);
