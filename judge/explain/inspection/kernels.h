// Joins what the compiler says about each kernel with how it was launched.
#pragma once

#include "judge/explain/inspection/listing.h"
#include "judge/explain/inspection/spans.h"
#include "judge/wire/device_info.h"

// The kernels of the tidy trace, in its order, or the file's where the trace has none.
MUST_USE struct result_inspected_kernel_list kernels_describe(const struct listing *listing,
                                                              const struct trace *trace,
                                                              const struct device_info *device);
