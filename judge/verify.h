// Holds a problem to the rules in docs/problems.md that take a device to check.
// Loading a package has checked its form.
#pragma once

#include "judge/judge.h"
#include "judge/steps/known_answers.h"

struct verify_settings {
    int passes;
    uint64_t seed;                       // not 0
    const struct job_observer *observer; // of each solution's job; may be NULL
    uint64_t arrival;                    // of each job
};

struct verified_solution {
    const char *name;
    enum verdict verdict;
    double tolerance_used; // of a right one
    double time_us;        // these two on a GPU
    double gb_per_s;
    bool has_tolerance_used;
};

struct verification {
    const char *problem;
    struct {
        struct verified_solution *items;
        size_t count;
    } solutions;
    struct known_answers known;
    struct text_list findings; // each broken rule, and what mends it
    double seconds;
    bool passed;
};

// For protocol/record.h. Its JSON is that of `warpjudge problem verify --json`.
extern const struct record_type verification_type;

// The caller owns it. One that the observer cancels ends early, and has not passed.
MUST_USE struct verification verify_problem(struct slot *slot, const struct problem *problem,
                                            const struct verify_settings *settings);
