// Chooses and words the advice: hazards first, then the lines that waste the most.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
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

struct waste {
    const struct line_counts *counts;
    int kind;
    double share;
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
    return ((double)own.actual - (double)own.ideal) / fmax(all, 1);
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

static char *advice_on_waste(struct waste waste)
{
    const struct line_counts *counts = waste.counts;
    if (waste.kind == WASTE_DIVERGENCE) {
        return string_format(
            "The branch on line %d splits its warp %.0f%% of the time, which leaves lanes idle for "
            "%.0f%% of all the work: arrange for neighbouring threads to take the same path.",
            counts->line,
            100 * (double)counts->divergent_branches / fmax((double)counts->branches, 1),
            100 * waste.share);
    }
    double excess = round(10 * excess_of(counts->traffic[waste.kind])) / 10;
    if (waste.kind == TRAFFIC_SHARED) {
        return string_format(
            "Bank conflicts make line %d take %g times the passes through shared memory that it "
            "needs: have neighbouring threads use neighbouring words, or pad the array's rows.",
            counts->line, excess);
    }
    bool stores = waste.kind == TRAFFIC_GLOBAL_STORES;
    return string_format(
        "The %s on line %d are not coalesced, and move %g times the sectors of global memory that "
        "they use: have neighbouring threads %s neighbouring addresses, by way of a tile in shared "
        "memory if need be.",
        stores ? "stores" : "loads", counts->line, excess, stores ? "write" : "read");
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
    const char *barrier = hazard->between_warps ? "__syncthreads()" : "__syncwarp()";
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

void advice_add(cJSON *list, const char *kind, int line, char *text)
{
    bool wanted = cJSON_GetArraySize(list) < ADVICE_MOST;
    const cJSON *given = NULL;
    cJSON_ArrayForEach (given, list) {
        wanted &= json_number_or(given, "line", 0) != line ||
                  strcmp(json_string_or(given, "kind", ""), kind) != 0;
    }
    if (wanted) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "kind", kind);
        cJSON_AddNumberToObject(item, "line", line);
        cJSON_AddStringToObject(item, "text", text);
        cJSON_AddItemToArray(list, item);
    }
    free(text);
}

static int by_falling_share(const void *left, const void *right)
{
    const struct waste *a = left;
    const struct waste *b = right;
    if (a->share != b->share) {
        return a->share < b->share ? 1 : -1;
    }
    return a->counts != b->counts ? (int)(a->counts - b->counts) : a->kind - b->kind;
}

cJSON *advice_list(const struct analysis *analysis)
{
    cJSON *list = cJSON_CreateArray();
    for (uint32_t i = 0; i < analysis->hazard_count; i++) {
        const struct hazard *hazard = &analysis->hazards[i];
        advice_add(list, "hazard", hazard->first.line, advice_on_hazard(hazard));
    }
    AUTO_FREE struct waste *wastes =
        memory_new((size_t)analysis->line_count * WASTE_KINDS + 1, sizeof *wastes);
    size_t count = 0;
    for (uint32_t i = 0; i < analysis->line_count; i++) {
        const struct line_counts *counts = &analysis->lines[i];
        for (int kind = 0; kind < WASTE_KINDS; kind++) {
            struct waste waste = {counts, kind, share_of(analysis, counts, kind)};
            if (waste.share >= LEAST_SHARE &&
                (kind == WASTE_DIVERGENCE || excess_of(counts->traffic[kind]) >= LEAST_EXCESS)) {
                wastes[count++] = waste;
            }
        }
    }
    qsort(wastes, count, sizeof *wastes, by_falling_share);
    static const char *const kinds[WASTE_KINDS] = {"uncoalesced_loads", "uncoalesced_stores",
                                                   "bank_conflicts", "divergence"};
    for (size_t i = 0; i < count; i++) {
        advice_add(list, kinds[wastes[i].kind], wastes[i].counts->line, advice_on_waste(wastes[i]));
    }
    return list;
}
