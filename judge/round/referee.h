// What the judge asks of the referee in a round, and where each array lies.
#pragma once

#include "catalogue/instance.h"
#include "judge/slots/judging.h"

struct placement {
    uint64_t staged;   // what the submission is given
    uint64_t original; // the referee's own copy of an input
    uint64_t expected; // the right answer for an output
    uint64_t bytes;
};

struct round {
    const struct problem *problem;
    const struct problem_case *chosen;
    uint64_t seed;
    uint32_t poison;   // fills the outputs and new allocations
    bool echoes;       // read-only inputs are `echoed` regions
    uint32_t schedule; // as in struct emulator_launch
    // Lets a cancel stop the reference too, which then fails and leaves the referee unfit; or NULL.
    const struct job_observer *observer;
    struct instance instance;
    struct placement places[PROBLEM_MAX_ARGUMENTS];
    uint64_t staging_bytes;
    uint64_t private_bytes;
};

// Draws the round's numbers and places its arrays. Asks nothing of the referee.
MUST_USE bool round_plan(const struct problem *problem, const struct problem_case *chosen,
                         uint64_t seed, struct round *round, struct error *err);
// Moves the staged arrays by whole pages, through that share of the room that the area leaves them.
void round_shift(struct round *round, uint64_t area_bytes, double share);
union call_value round_scalar(const struct round *round, size_t argument);
void round_add_region(struct round_setup *setup, uint64_t address, uint64_t bytes,
                      const char *name);

// Maps memory for the largest of the cases, and room to shift them if they will be timed.
// *staging_fd is for the executor.
MUST_USE bool referee_reserve(struct slot *slot, const struct problem *problem,
                              const struct problem_case *const *cases, size_t case_count,
                              bool timed, uint64_t *staging_bytes, int *staging_fd,
                              struct error *err);
MUST_USE bool referee_release(struct slot *slot, struct error *err);
// In probe.c. Leaves a round's arrays as they are.
MUST_USE bool referee_probe(struct slot *slot, struct error *err);
bool referee_has_reference(const struct slot *slot, const struct problem *problem);
MUST_USE bool referee_load(struct slot *slot, const struct problem *problem,
                           const struct compilation *reference, struct error *err);

// The steps of a round, in order.
MUST_USE bool referee_make_inputs(struct slot *slot, const struct round *round, struct error *err);
// For an example, also holds the reference against the answer that the package writes out.
MUST_USE bool referee_solve(struct slot *slot, const struct round *round, struct error *err);
// Hands over the inputs, and poisons or zeroes the outputs.
MUST_USE bool referee_stage(struct slot *slot, const struct round *round, struct error *err);

struct ruling {
    int wrong_argument; // the first, or -1
    struct compare_task task;
    struct comparison comparison; // of that argument
    double tolerance_used;
};
MUST_USE bool referee_rule(struct slot *slot, const struct round *round, struct ruling *ruling,
                           struct error *err);

struct changed_input {
    int argument; // the first, or -1
    uint64_t element;
};
// Looks at the inputs that solve may only read.
MUST_USE bool referee_find_change(struct slot *slot, const struct round *round,
                                  struct changed_input *changed, struct error *err);

// For `problem verify`.
// The last part of referee_solve. It overwrites the staged outputs.
MUST_USE bool referee_check_written(struct slot *slot, const struct round *round,
                                    struct error *err);
// Stores the values at `address`, as an array of the argument's type and length.
MUST_USE bool referee_upload(struct slot *slot, const struct round *round, size_t argument,
                             uint64_t address, const double *values, struct error *err);
struct compare_task referee_compare_task(const struct round *round, size_t argument);
MUST_USE bool referee_fill(struct slot *slot, uint64_t address, uint64_t bytes, uint32_t word,
                           struct error *err);
