// Joins what the compiler says about each kernel with how it was launched.
#pragma once

#include "judge/inspection/listing.h"
#include "judge/inspection/spans.h"

// The `kernels` of docs/inspection.md, which the caller owns: those of the tidy trace, in its
// order, or the file's where the trace has none.
MUST_USE cJSON *kernels_describe(const struct listing *listing, const struct trace *trace,
                                 const struct device_info *device);
