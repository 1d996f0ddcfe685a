#include "judge/slots/gpu.h"

#include <driver_types.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "host/gpus.h"

// No LPDDR is this fast.
#define MOST_SHARED_TRANSFERS_PER_S 12e9

// From nvml.h, which not every toolkit package has.
enum {
    NVML_CLOCK_SM = 1,
    NVML_CLOCK_MEMORY = 2,
    NVML_TEMPERATURE_GPU = 0,
    NVML_POWER_OR_HEAT_REASONS = 0x04 | 0x08 | 0x20 | 0x40 | 0x80,
};

struct gpu_sensors {
    void *handle;
    int (*clock)(void *handle, int type, unsigned *mhz);
    int (*temperature)(void *handle, int sensor, unsigned *celsius);
    int (*throttling)(void *handle, unsigned long long *reasons);
};

// A card gives its memory's clock, which carries two transfers. GB10, which shares the host's
// memory, gives the rate of transfers itself.
double gpu_peak_bytes_per_s(const struct device_info *info)
{
    double transfers_per_s = 2 * 1e3 * info->attributes[cudaDevAttrMemoryClockRate];
    if (info->attributes[cudaDevAttrIntegrated] && transfers_per_s > MOST_SHARED_TRANSFERS_PER_S) {
        transfers_per_s /= 2;
    }
    return transfers_per_s * info->attributes[cudaDevAttrGlobalMemoryBusWidth] / 8;
}

struct target gpu_target(const struct device_info *info)
{
    struct target target = {0};
    if (!info->emulated) {
        target.driver = VERSION_OF_DRIVER(info->driver_version);
        target_add_gpu(&target, info->name,
                       10 * info->attributes[cudaDevAttrComputeCapabilityMajor] +
                           info->attributes[cudaDevAttrComputeCapabilityMinor]);
    }
    return target;
}

// Grace's GPUs walk the host's page tables; others fault on a page, and the driver maps it.
const char *gpu_isolating_option(const struct device_info *info)
{
    if (!info->attributes[cudaDevAttrPageableMemoryAccess]) {
        return NULL;
    }
    return info->attributes[cudaDevAttrPageableMemoryAccessUsesHostPageTables]
               ? "uvm_ats_mode=0 uvm_disable_hmm=1"
               : "uvm_disable_hmm=1";
}

char *gpu_uuid_text(const struct device_info *info)
{
    struct buffer text = {0};
    buffer_puts(&text, "GPU");
    for (size_t i = 0; i < sizeof info->uuid; i++) {
        bool dash = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
        buffer_printf(&text, "%s%02x", dash ? "-" : "", info->uuid[i]);
    }
    return buffer_take(&text);
}

struct gpu_sensors *gpu_sensors_open(const struct device_info *info)
{
    int (*find)(const char *, void **) = nvml_function("nvmlDeviceGetHandleByUUID");
    AUTO_FREE struct gpu_sensors *sensors = memory_new(1, sizeof *sensors);
    sensors->clock = nvml_function("nvmlDeviceGetClockInfo");
    sensors->temperature = nvml_function("nvmlDeviceGetTemperature");
    sensors->throttling = nvml_function("nvmlDeviceGetCurrentClocksThrottleReasons");
    AUTO_FREE char *uuid = gpu_uuid_text(info);
    bool usable = find && sensors->clock && sensors->temperature && sensors->throttling &&
                  find(uuid, &sensors->handle) == 0;
    return usable ? TAKE(sensors) : NULL;
}

bool gpu_is_throttled(const struct gpu_sensors *sensors)
{
    unsigned long long reasons = 0;
    return sensors && sensors->throttling(sensors->handle, &reasons) == 0 &&
           (reasons & NVML_POWER_OR_HEAT_REASONS);
}

void gpu_sensors_read(const struct gpu_sensors *sensors, struct result_gpu *gpu)
{
    if (!sensors) {
        return;
    }
    unsigned value = 0;
    unsigned long long reasons = 0;
    if (sensors->clock(sensors->handle, NVML_CLOCK_SM, &value) == 0) {
        SET(gpu, sm_clock_mhz, value);
    }
    if (sensors->clock(sensors->handle, NVML_CLOCK_MEMORY, &value) == 0) {
        SET(gpu, memory_clock_mhz, value);
    }
    if (sensors->temperature(sensors->handle, NVML_TEMPERATURE_GPU, &value) == 0) {
        SET(gpu, temperature_c, value);
    }
    if (sensors->throttling(sensors->handle, &reasons) == 0) {
        SET(gpu, throttled, (reasons & NVML_POWER_OR_HEAT_REASONS) != 0);
    }
}
