// Notices that another process is using the GPU. After each timed round the referee does a fixed
// piece of work, which no submission can touch. Another context's kernels take turns with ours, so
// the work starts late; its copies run alongside, so the work is slow.
#pragma once

#include "judge/executor/control.h"

// The readings of one run of rounds. Zeroed at its start.
struct canary_tally {
    int readings;
    int alarms;
};

// A longer round is hit by rarer disturbances, so the canary listens for longer.
uint32_t canary_passes(int64_t round_ns);
// *calm_ns is the quickest pass that this judge has seen, or 0; it is kept up to date.
void canary_count(struct canary_tally *tally, struct canary_reading reading, int64_t *calm_ns);
// Whether so many rounds may have been hit that their median is in doubt.
bool canary_is_disturbed(struct canary_tally tally);
