// What a profile's report comes to, from the pages that ncu prints of it. They may hold anything.
#pragma once

#include "base/json.h"

#define SUMMARY_MAX_KERNELS 6

// The options of `ncu --import --csv` for the two pages. Each list ends with NULL.
extern const char *const summary_raw_options[];
extern const char *const summary_source_options[];

// The array `kernels` of docs/tools.md, which the caller owns.
MUST_USE cJSON *summary_of_kernels(const char *raw_page, const char *source_page);

// In profile_advice.c: the result's `advice` for that array.
MUST_USE cJSON *summary_advice(const cJSON *kernels);
