// What a profile's report comes to, from the pages that ncu prints of it. They may hold anything.
#pragma once

#include "base/buffer.h"
#include "judge/explain/advice.h"

#define SUMMARY_MAX_KERNELS 6

enum summary_page {
    PAGE_METRICS,
    PAGE_NAMES, // mangled, since the other two pages each abridge a name in their own way
    PAGE_SOURCE,
    PAGE_COUNT,
};

// The options of `ncu --import --csv` for each. Each list ends with NULL.
extern const char *const summary_options[PAGE_COUNT][8];

MUST_USE struct result_profiled_kernel_list
summary_of_kernels(const struct buffer pages[PAGE_COUNT]);

// In advice.c.
MUST_USE struct advice_list summary_advice(const struct result_profiled_kernel_list *kernels);
