// Advice, from whichever tool it comes: how it is ranked, the thresholds that tools share, and the
// words for what more than one of them can see. api/schemas/result.yaml lists its kinds.
#pragma once

#include "protocol/result.h"

#define ADVICE_MOST 3
// A solution is at the roof from this share of what its GPU can really reach.
#define AT_THE_ROOF_SHARE 0.8
// Of the warps that a multiprocessor can hold.
#define LOW_OCCUPANCY_SHARE 0.25

// Keeps the pieces with the most to gain. Equals stay in the order in which they came.
struct adviser {
    struct advice_list list; // for the result to take
    double gains[ADVICE_MOST];
    bool one_for_a_line; // a line gets only its best piece of each kind
};

// `gain` is the share of the solution's time that it may save. What may make the answer wrong has
// INFINITY.
void advise(struct adviser *adviser, double gain, enum advice_kind kind, int64_t line,
            const char *format, ...) PRINTF_LIKE(5);

// `excess` is how many times the ideal a line moves. `kind` says whether they are its loads, its
// stores or both.
void advise_on_coalescing(struct adviser *adviser, double gain, enum advice_kind kind, int64_t line,
                          double excess);
void advise_on_bank_conflicts(struct adviser *adviser, double gain, int64_t line, double excess);

// Whether it leaves at least half of the multiprocessors idle.
bool grid_is_small(double blocks, double multiprocessors);
void advise_on_small_grid(struct adviser *adviser, double gain, enum advice_kind kind, int64_t line,
                          const char *kernel, double blocks, double multiprocessors,
                          double time_us);

#define REMEDY_FOR_DIVERGENCE "arrange for neighbouring threads to take the same path"
