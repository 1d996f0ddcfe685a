// What the judge knows of a GPU from outside CUDA: that there is one, its sensors, and whose turn
// it is.
#pragma once

#include "base/json.h"
#include "judge/device/info.h"

bool gpu_is_present(void);
// The folder of the driver's libraries, which the caller frees.
MUST_USE bool gpu_find_driver(char **folder, struct error *err);

double gpu_peak_bytes_per_s(const struct device_info *info);

struct gpu_sensors;
// NULL where NVML cannot read this GPU, as in a MIG instance. Slow, and lasts for ever.
struct gpu_sensors *gpu_sensors_open(const struct device_info *info);
// Adds clocks, temperature and throttling. Takes NULL.
void gpu_sensors_read(const struct gpu_sensors *sensors, cJSON *object);

// Waits until no other judge on this host is using the GPU. Closing *lock_fd ends the turn; it is
// -1 where `cancel_fd` became readable first.
MUST_USE bool gpu_take_turn(const struct device_info *info, int cancel_fd, int *lock_fd,
                            struct error *err);
