// Notices that another process is using the GPU. After each timed round the referee does a fixed
// piece of work, which no submission can touch. Another context's kernels take turns with ours, so
// the work starts late; its copies run alongside, so the work is slow.
#pragma once

#include "judge/executor/control.h"
#include "judge/pipeline/samples.h"

// The readings of one run of rounds. Zeroed at its start.
struct canary_tally {
    struct samples passes;
    int alarms;
};

// A longer round is hit by rarer disturbances, so the canary listens for longer.
uint32_t canary_passes(int64_t round_ns);
// `calm_ns` is a pass's usual time, or 0 until a run has shown it.
void canary_count(struct canary_tally *tally, struct canary_reading reading, double calm_ns);
// After a run: a pass's usual time is the least median that any run has had.
double canary_learn(const struct canary_tally *tally, double calm_ns);
// Whether so many rounds may have been hit that their median is in doubt.
bool canary_is_disturbed(const struct canary_tally *tally);
