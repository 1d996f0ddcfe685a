// What the judge tells the Python programs, as JSON. The caller owns each result.
#pragma once

#include "catalogue/instance.h"
#include "host/toolchain.h"
#include "judge/wire/device_info.h"
#include "judge/wire/runner.h"

// The compute capability that Triton compiles for, such as 90.
int triton_capability(const struct device_info *device);
// The device and the toolkit. A rehearsal also needs `calls`, and the `kernels` that are known.
MUST_USE cJSON *orders_for_job(const struct device_info *device, const struct toolchain *toolchain);
// One call of solve. Without `values`, the arrays get addresses that only a rehearsal can use.
// `choices` are the autotuners', and may be NULL.
MUST_USE cJSON *orders_for_call(const struct problem *problem, const struct instance *instance,
                                const union call_value *values, bool tunes, const cJSON *choices);
