// What a profile's report comes to, from the pages that ncu prints of it. They may hold anything.
#pragma once

#include "base/buffer.h"
#include "base/json.h"

#define SUMMARY_MAX_KERNELS 6

enum summary_page {
    PAGE_METRICS,
    PAGE_NAMES, // mangled, since the other two pages each abridge a name in their own way
    PAGE_SOURCE,
    PAGE_COUNT,
};

// The options of `ncu --import --csv` for each. Each list ends with NULL.
extern const char *const summary_options[PAGE_COUNT][8];

// The array `kernels` of docs/tools.md, which the caller owns.
MUST_USE cJSON *summary_of_kernels(const struct buffer pages[PAGE_COUNT]);

// In profile_advice.c: the result's `advice` for that array.
MUST_USE cJSON *summary_advice(const cJSON *kernels);
