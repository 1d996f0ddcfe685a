// Notices that another process is using the GPU. After each timed round the referee does a fixed
// piece of work, which no submission can touch. Another context's kernels take turns with ours, so
// the work starts late; its copies run alongside, so the work is slow.
#pragma once

#include "judge/slots/samples.h"
#include "judge/wire/control.h"

// The readings of one run of rounds. Zeroed at its start.
struct canary_tally {
    struct samples passes;
    int alarms;
};

#define CANARY_RELEARN_MS (5 * 60 * 1000LL)

// A pass's usual time. Zeroed at a judge's start.
struct canary_calm {
    double pass_ns;
    int64_t slow_since_ms; // 0 unless the latest run was slow
};

// A longer round is hit by rarer disturbances, so the canary listens for longer.
uint32_t canary_passes(int64_t round_ns);
// Whether it took longer than usual. Not before a run has shown what is usual.
bool canary_is_slow(struct canary_reading reading, const struct canary_calm *calm);
// `slow` is canary_is_slow, unless the card's own throttling explains it.
void canary_count(struct canary_tally *tally, struct canary_reading reading, bool slow);
// After a run. The usual time is the least median that any run has had, until every run for
// CANARY_RELEARN_MS has been slower: then the card has changed its pace, as a warm one may.
void canary_learn(struct canary_calm *calm, const struct canary_tally *tally, int64_t now_ms);
// Whether so many rounds may have been hit that their median is in doubt.
bool canary_is_disturbed(const struct canary_tally *tally);
// Whether the run is too short to tell that from the host's hiccups. Ten readings are enough.
bool canary_is_unsure(const struct canary_tally *tally);
