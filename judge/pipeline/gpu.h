// What the judge knows of a GPU from outside CUDA: which there are, and their sensors.
#pragma once

#include "base/json.h"
#include "base/words.h"
#include "judge/device/info.h"

bool gpu_is_present(void);
// The folder of the driver's libraries, which the caller frees.
MUST_USE bool gpu_find_driver(char **folder, struct error *err);

int gpu_count_installed(void);
// Adds the GPUs that a value of CUDA_VISIBLE_DEVICES, or NULL, leaves in view, as it would name
// them.
void gpu_list_visible(const char *setting, int installed, struct words *names);
// Counts the GPUs in view, and narrows CUDA_VISIBLE_DEVICES to one of them. Not thread-safe.
MUST_USE bool gpu_choose(int index, int *count, struct error *err);

// The chosen GPU among all of the host's, in view or not.
struct gpu_place {
    int index;
    int count;
};
struct gpu_place gpu_find_place(void);

// Such as "GPU-6e4c…". The caller frees it.
MUST_USE char *gpu_uuid_text(const struct device_info *info);
double gpu_peak_bytes_per_s(const struct device_info *info);

struct gpu_sensors;
// NULL where NVML cannot read this GPU, as in a MIG instance. Slow, and lasts for ever.
struct gpu_sensors *gpu_sensors_open(const struct device_info *info);
// Adds clocks, temperature and throttling. Takes NULL.
void gpu_sensors_read(const struct gpu_sensors *sensors, cJSON *object);
