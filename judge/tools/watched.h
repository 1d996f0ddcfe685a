// Calls of solve in an executor that runs under one of NVIDIA's tools. Host code stays in its
// runner, and the tool shares the executor's box, so all that it says may be the submission's work.
#pragma once

#include "judge/round/referee.h"
#include "judge/steps/steps.h"
#include "judge/tools/locate.h"

struct watching {
    const struct tool *tool;
    const char *const *options;
    const struct problem_case *const *cases;
    size_t case_count;
    int64_t soft_limit_ms; // of its calls' own time, after which no further case is begun
    bool separate;         // each array is an allocation of its own, whose bounds the tool sees
};

struct watched {
    size_t cases_finished;
    int64_t own_ms;       // of all its calls
    struct round last;    // the last round that was begun
    enum verdict ending;  // of its call
    bool broken;          // the tool or the executor was lost, or never started
    struct error trouble; // the call's message, or how it broke
    struct buffer text;   // the tool's standard output
    struct buffer report; // overflowed where it is too large to use
};

void watched_free(struct watched *watched);
#define AUTO_WATCHED CLEANUP(watched_free)

// Follows steps_set_up, and stops at the first call that ends badly. It checks no answers, and
// decides the result only where the job is cancelled.
MUST_USE bool watched_run(struct judging *judging, const struct watching *watching,
                          struct watched *watched, struct error *err);
