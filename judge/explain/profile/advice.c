// Each rule guesses the share of a kernel's time that is to be gained, which is then weighed by the
// kernel's share of the whole.
#include <math.h>

#include "judge/explain/profile/stalls.h"
#include "judge/explain/profile/summary.h"

// Of the time of all the kernels.
#define LEAST_GAIN 0.12
#define LEAST_EXCESS 1.9
// Nsight Compute gives a share of the memory's rated bandwidth, of which a kernel can reach this.
#define DRAM_REACHABLE_SHARE 0.9375
// Of the multiprocessors' peak.
#define COMPUTE_BOUND 0.7

// NaN where the profiler did not give it, so that no rule that needs it applies.
#define FIGURE(review, name) ((review)->kernel->has_##name ? (review)->kernel->name : NAN)

struct review {
    struct adviser *adviser;
    const struct result_profiled_kernel *kernel;
    double weight; // its share of the time
    bool advised;
};

// Weighs the gain, and says whether it is worth a sentence.
static bool is_worth(struct review *review, double *gain)
{
    *gain *= review->weight;
    review->advised |= *gain >= LEAST_GAIN;
    return *gain >= LEAST_GAIN;
}

static double excess_of(const struct result_traffic *traffic)
{
    return traffic->actual / traffic->ideal;
}

static double waste_of(const struct result_traffic *traffic)
{
    return excess_of(traffic) >= LEAST_EXCESS ? traffic->waste : 0;
}

static void on_traffic(struct review *review, const struct result_profiled_line *line)
{
    double gain = line->sectors ? waste_of(line->sectors) * FIGURE(review, memory_throughput) : 0;
    if (line->sectors && is_worth(review, &gain)) {
        advise_on_coalescing(review->adviser, gain, ADVICE_UNCOALESCED, line->line,
                             excess_of(line->sectors));
    }
    gain = line->passes ? waste_of(line->passes) * FIGURE(review, l1_throughput) : 0;
    if (line->passes && is_worth(review, &gain)) {
        advise_on_bank_conflicts(review->adviser, gain, line->line, excess_of(line->passes));
    }
}

// The line with the most samples, among those whose chief stall is `reason` if that is given.
static const struct result_profiled_line *busiest_line(const struct review *review,
                                                       const char *reason)
{
    const struct result_profiled_line *best = NULL;
    FOR_ITEMS (line, &review->kernel->lines) {
        if ((!reason || strcmp(line->reason ?: "", reason) == 0) &&
            line->share > (best ? best->share : 0)) {
            best = line;
        }
    }
    return best;
}

static void on_lanes(struct review *review)
{
    const struct result_profiled_line *idlest = NULL;
    FOR_ITEMS (line, &review->kernel->lines) {
        idlest = line->idle_lanes > (idlest ? idlest->idle_lanes : 0) ? line : idlest;
    }
    double idle = 1 - FIGURE(review, active_lanes);
    double gain = idle * FIGURE(review, compute_throughput);
    if (idlest && idle >= 0.3 && is_worth(review, &gain)) {
        advise(review->adviser, gain, ADVICE_DIVERGENCE, idlest->line,
               "An instruction of %s has %.0f of its 32 lanes at work on average, and line %d "
               "idles the most: " REMEDY_FOR_DIVERGENCE ".",
               review->kernel->name, 32 * (1 - idle), (int)idlest->line);
    }
}

static void on_launch(struct review *review)
{
    const struct result_profiled_kernel *kernel = review->kernel;
    double blocks = dim3_volume(kernel->grid);
    double multiprocessors = FIGURE(review, multiprocessors);
    double busiest = fmax(FIGURE(review, compute_throughput), FIGURE(review, dram_throughput));
    double achieved = FIGURE(review, achieved_occupancy);
    bool small = grid_is_small(blocks, multiprocessors);
    double gain = small ? 1 - blocks / multiprocessors : 0.4 - busiest;
    if (small && is_worth(review, &gain)) {
        advise_on_small_grid(review->adviser, gain, ADVICE_SMALL_GRID, 0, kernel->name, blocks,
                             multiprocessors, kernel->time_us);
    } else if (!small && achieved < LOW_OCCUPANCY_SHARE && is_worth(review, &gain)) {
        advise(review->adviser, gain, ADVICE_LOW_OCCUPANCY, 0,
               "%s keeps %.0f%% of the warps that a multiprocessor can hold, too few to hide its "
               "waits: launch more threads, or use fewer registers (now %.0f) or less shared "
               "memory.",
               kernel->name, 100 * achieved, kernel->registers);
    }
}

static void on_stall(struct review *review)
{
    const struct result_stall *chief = review->kernel->stalls.items;
    const struct stall *stall = chief ? stall_find(chief->reason) : NULL;
    double gain = chief ? chief->share : 0;
    if (!stall || !stall->remedy || gain < 0.3 || !is_worth(review, &gain)) {
        return;
    }
    const struct result_profiled_line *line = busiest_line(review, stall->reason);
    AUTO_FREE char *place =
        line ? string_format(", most of all on line %d", (int)line->line) : string_copy("");
    advise(review->adviser, gain, ADVICE_STALL, line ? line->line : 0,
           "The warps of %s spend %.0f%% of their time %s%s: %s.", review->kernel->name,
           100 * chief->share, stall->text, place, stall->remedy);
}

static void on_instructions(struct review *review)
{
    const struct result_profiled_line *line = busiest_line(review, NULL);
    double busy = FIGURE(review, compute_throughput);
    double gain = 1 - busy / 2;
    if (line && busy >= COMPUTE_BOUND && is_worth(review, &gain)) {
        advise(
            review->adviser, gain, ADVICE_COMPUTE_BOUND, line->line,
            "%s keeps the multiprocessors %.0f%% busy, and spends %.0f%% of its time on line %d: "
            "only fewer or cheaper instructions would make it much faster.",
            review->kernel->name, 100 * busy, 100 * line->share, (int)line->line);
    }
}

static bool on_roof(struct review *review)
{
    const struct result_profiled_kernel *kernel = review->kernel;
    bool at_the_roof = kernel->dram_throughput / DRAM_REACHABLE_SHARE >= AT_THE_ROOF_SHARE &&
                       !(FIGURE(review, load_efficiency) < 0.5);
    double gain = 0.5;
    if (at_the_roof && is_worth(review, &gain)) {
        advise(review->adviser, gain, ADVICE_AT_THE_ROOF, 0,
               "%s keeps the GPU's memory %.0f%% busy, at %.0f GB/s: only moving fewer bytes would "
               "make it much faster.",
               kernel->name, 100 * kernel->dram_throughput, kernel->dram_gb_per_s);
    }
    return at_the_roof;
}

static void on_kernel(struct review *review)
{
    if (on_roof(review)) {
        return;
    }
    FOR_ITEMS (line, &review->kernel->lines) {
        on_traffic(review, line);
    }
    on_lanes(review);
    on_launch(review);
    // A stall is a symptom, so it is named only where no cause was.
    if (!review->advised) {
        on_stall(review);
    }
    if (!review->advised) {
        on_instructions(review);
    }
}

struct advice_list summary_advice(const struct result_profiled_kernel_list *kernels)
{
    struct adviser adviser = {0};
    double total_us = 0;
    FOR_ITEMS (kernel, kernels) {
        total_us += kernel->time_us;
    }
    FOR_ITEMS (kernel, kernels) {
        on_kernel(&(struct review){&adviser, kernel, kernel->time_us / total_us, false});
    }
    return adviser.list;
}
