// What follows from an opened GPU's description, and its sensors.
#pragma once

#include "host/releases.h"
#include "judge/wire/device_info.h"
#include "protocol/result.h"

// What a toolkit must suit. Takes the emulator too.
struct target gpu_target(const struct device_info *info);
// The options of nvidia-uvm that would keep kernels from all of their process's memory; NULL where
// they cannot reach it now.
const char *gpu_isolating_option(const struct device_info *info);
// Such as "GPU-6e4c…". The caller frees it.
MUST_USE char *gpu_uuid_text(const struct device_info *info);
double gpu_peak_bytes_per_s(const struct device_info *info);

struct gpu_sensors;
// NULL where NVML cannot read this GPU, as in a MIG instance. Slow, and lasts for ever.
struct gpu_sensors *gpu_sensors_open(const struct device_info *info);
// Whether power or heat is holding its clocks down now. Takes NULL.
bool gpu_is_throttled(const struct gpu_sensors *sensors);
// Adds clocks, temperature and throttling. Takes NULL.
void gpu_sensors_read(const struct gpu_sensors *sensors, struct result_gpu *gpu);
