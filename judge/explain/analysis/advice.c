// Chooses and words the advice: hazards first, then the lines that waste the most.
#include <inttypes.h>
#include <math.h>

#include "judge/explain/analysis/findings.h"

#define WARP_LANES 32
// A line earns advice only where it is bad in itself, and also matters to the whole.
#define LEAST_EXCESS 1.5
#define LEAST_SHARE 0.15

// The kinds of traffic, and then this.
enum {
    WASTE_DIVERGENCE = TRAFFIC_KINDS,
    WASTE_KINDS,
};

static double share_of(const struct analysis *analysis, const struct line_counts *counts, int kind)
{
    const struct line_counts *total = &analysis->total;
    if (kind == WASTE_DIVERGENCE) {
        return (double)counts->idle_lanes / WARP_LANES / fmax((double)total->instructions, 1);
    }
    double all = 0;
    for (int i = 0; i < TRAFFIC_KINDS; i++) {
        all += (double)total->traffic[i].actual;
    }
    struct traffic own = counts->traffic[kind];
    double chance = kind == TRAFFIC_SHARED ? (double)counts->chance_conflicts : 0;
    return ((double)own.actual - (double)own.ideal - chance) / fmax(all, 1);
}

double advice_heat(const struct analysis *analysis, const struct line_counts *counts)
{
    double heat = 0;
    for (int kind = 0; kind < WASTE_KINDS; kind++) {
        heat = fmax(heat, share_of(analysis, counts, kind));
    }
    return fmin(heat, 1);
}

static double excess_of(struct traffic traffic)
{
    return (double)traffic.actual / fmax((double)traffic.ideal, 1);
}

static void advise_on_line(struct adviser *adviser, const struct analysis *analysis,
                           const struct line_counts *counts, int kind)
{
    double share = share_of(analysis, counts, kind);
    if (share < LEAST_SHARE) {
        return;
    }
    if (kind == WASTE_DIVERGENCE) {
        advise(
            adviser, share, ADVICE_DIVERGENCE, counts->line,
            "The branch on line %d splits its warp %.0f%% of the time, which leaves lanes idle for "
            "%.0f%% of all the work: " REMEDY_FOR_DIVERGENCE ".",
            counts->line,
            100 * (double)counts->divergent_branches / fmax((double)counts->branches, 1),
            100 * share);
        return;
    }
    double excess = excess_of(counts->traffic[kind]);
    if (excess >= LEAST_EXCESS && kind == TRAFFIC_SHARED) {
        advise_on_bank_conflicts(adviser, share, counts->line, excess);
    } else if (excess >= LEAST_EXCESS) {
        advise_on_coalescing(adviser, share,
                             kind == TRAFFIC_GLOBAL_STORES ? ADVICE_UNCOALESCED_STORES
                                                           : ADVICE_UNCOALESCED_LOADS,
                             counts->line, excess);
    }
}

static char *thread_name(const struct hazard_party *party)
{
    const uint32_t *index = party->thread;
    return index[2]   ? string_format("thread (%u, %u, %u)", index[0], index[1], index[2])
           : index[1] ? string_format("thread (%u, %u)", index[0], index[1])
                      : string_format("thread %u", index[0]);
}

char *advice_on_hazard(const struct hazard *hazard)
{
    AUTO_FREE char *first = thread_name(&hazard->first);
    AUTO_FREE char *second = thread_name(&hazard->second);
    AUTO_FREE char *times = hazard->count == 1 ? string_copy("once")
                                               : string_format("%" PRIu64 " times", hazard->count);
    const char *barrier = hazard->between_warps
                              ? "__syncthreads()"
                              : "__syncthreads(), or __syncwarp() if they are always in one warp";
    int line = hazard->first.line;
    switch (hazard->kind) {
    case HAZARD_READ_WRITE_RACE:
        return string_format("On line %d, %s reads shared memory that %s writes on line %d, with "
                             "no barrier between (a race, seen %s): separate the two with %s.",
                             line, first, second, hazard->second.line, times, barrier);
    case HAZARD_WRITE_WRITE_RACE:
        return string_format("On line %d, %s writes shared memory that %s also writes on line %d "
                             "(a race, seen %s): give each its own place, use an atomic, or "
                             "separate the two with %s.",
                             line, first, second, hazard->second.line, times, barrier);
    case HAZARD_DIVERGENT_BARRIER:
        return string_format("On line %d, %s waits at a barrier that %s misses, going to line %d "
                             "instead (seen %s): move the barrier to where every thread of the "
                             "block reaches it.",
                             line, first, second, hazard->second.line, times);
    default:
        return string_format("On line %d, %s reads shared memory that nothing has written (seen "
                             "%s): it does not start as zeros, so write it first.",
                             line, first, times);
    }
}

struct advice_list analysis_advice(const struct analysis *analysis)
{
    struct adviser adviser = {.one_for_a_line = true};
    for (uint32_t i = 0; i < analysis->hazard_count; i++) {
        const struct hazard *hazard = &analysis->hazards[i];
        AUTO_FREE char *text = advice_on_hazard(hazard);
        advise(&adviser, INFINITY, ADVICE_HAZARD, hazard->first.line, "%s", text);
    }
    for (uint32_t i = 0; i < analysis->line_count; i++) {
        for (int kind = 0; kind < WASTE_KINDS; kind++) {
            advise_on_line(&adviser, analysis, &analysis->lines[i], kind);
        }
    }
    return adviser.list;
}
