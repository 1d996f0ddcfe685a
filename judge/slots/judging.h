// A job while a slot performs it, and what every kind needs on its way: seeds, progress, its turn
// on the device, and its code.
#pragma once

#include "base/clock.h"
#include "catalogue/problem.h"
#include "judge/slots/slot.h"
#include "protocol/job.h"
#include "protocol/result.h"

#define JUDGING_MOST_FORESEEN 96

// The cases that a job means to run, which Triton compiles for ahead.
struct foreseen_cases {
    size_t count;
    struct foreseen_case {
        const struct problem_case *chosen;
        bool timed;
    } items[JUDGING_MOST_FORESEEN];
};

struct judging {
    struct slot *slot;
    struct judge *judge; // the slot's
    const struct job *job;
    const struct job_observer *observer; // never NULL
    struct service *executor;            // the slot's, unless the job is a rival in a comparison
    struct result result;
    struct foreseen_cases foreseen;
    uint64_t seed; // secret until the job has ended
    uint64_t seeds_drawn;
    struct job_time time;
    int64_t waited_ms; // for turns
    double tolerance_used;
    double shift; // of the next round's arrays, from 0 at the staging area's start to 1 at its end
    int cases_passed;
    int later_cases_passed; // on the emulator, with the cost
    bool time_doubted;      // it is less than the device could have taken, so it is not ranked
    bool traced;            // the executor notes what its calls put on the device
    bool in_large_case;     // of the emulator
    bool analysed;          // the emulator watches its calls
};

// Waits for the device, unless the slot has it; a job that is cancelled meanwhile gets its
// verdict.
MUST_USE bool judging_take_turn(struct judging *judging, struct error *err);
// Moves what a round uses onto the cores that are kept for the turn.
void judging_occupy_cores(struct judging *judging);
// Between rounds: lets any job that ranks ahead of this one have its turn first.
MUST_USE bool judging_give_way(struct judging *judging, struct error *err);
void judging_end_turn(struct judging *judging);
// `observer` may be NULL.
struct judging judging_new(struct slot *slot, const struct job *job,
                           const struct job_observer *observer);
// Goes on from where `judging` is, with a result of its own, and calls that nothing watches.
struct judging judging_apart(const struct judging *judging);
void judging_forget_result(struct judging *judging);
void judging_free(struct judging *judging);
#define AUTO_JUDGING CLEANUP(judging_free)
uint64_t judging_next_seed(struct judging *judging);
void judging_report(const struct judging *judging, const char *stage, int done, int total);
// Records the time since `start_ms` as that member of `stages_ms`.
#define JUDGING_END_STAGE(judging, stage, start_ms)                                                \
    SET((judging)->result.stages_ms, stage, clock_monotonic_ms() - (start_ms))
// Adds the times that are those of the whole job, which began at `start_ms`.
void judging_add_times(struct judging *judging, int64_t start_ms);

// Starts the runner, in a language whose runner is slow to start and needs no compilation.
MUST_USE bool judging_start_runner_early(struct judging *judging, struct error *err);
// Gives the executor and its runner the compiled submission; device code that cannot be loaded
// decides the result.
MUST_USE bool judging_load(struct judging *judging, const struct compilation *compilation,
                           const char *const *arguments, struct error *err);
