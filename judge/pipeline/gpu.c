#include "judge/pipeline/gpu.h"

#include <dlfcn.h>
#include <driver_types.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"

#define NVML_LIBRARY "libnvidia-ml.so.1"
#define UVM_DEVICE "/dev/nvidia-uvm"
#define VISIBLE "CUDA_VISIBLE_DEVICES"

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

bool gpu_is_present(void)
{
    return access("/dev/nvidiactl", F_OK) == 0;
}

// After a boot, the first CUDA program has the driver's setuid helper make these. Ours is in a box.
static bool make_device_files(void)
{
    pid_t helper = 0;
    if (access(UVM_DEVICE, F_OK) != 0 &&
        posix_spawnp(&helper, "nvidia-modprobe", NULL, NULL,
                     (char *[]){"nvidia-modprobe", "-u", "-c", "0", NULL}, environ) == 0) {
        waitpid(helper, NULL, 0);
    }
    return access(UVM_DEVICE, F_OK) == 0;
}

// NVML lies beside libcuda, and this process may load NVML.
bool gpu_find_driver(char **folder, struct error *err)
{
    char origin[PATH_MAX];
    void *library = dlopen(NVML_LIBRARY, RTLD_LAZY);
    if (!library || dlinfo(library, RTLD_DI_ORIGIN, origin) != 0) {
        return error_set(err, ERROR_SYSTEM,
                         "cannot find the NVIDIA driver's libraries (%s). Install the driver, or "
                         "name its folder in LD_LIBRARY_PATH",
                         dlerror());
    }
    if (!make_device_files()) {
        return error_set(err, ERROR_SYSTEM,
                         "there is no " UVM_DEVICE ". Run `nvidia-modprobe -u -c 0` as root");
    }
    *folder = string_copy(origin);
    return true;
}

// NULL where NVML lacks it, or does not start.
static void *nvml_function(const char *name)
{
    void *library = dlopen(NVML_LIBRARY, RTLD_LAZY);
    int (*start)(void) = library ? dlsym(library, "nvmlInit_v2") : NULL;
    return start && start() == 0 ? dlsym(library, name) : NULL;
}

int gpu_count_installed(void)
{
    int (*count)(unsigned *) = nvml_function("nvmlDeviceGetCount_v2");
    unsigned installed = 0;
    // Where NVML cannot say, CUDA will say what is wrong.
    return count && count(&installed) == 0 ? (int)installed : 1;
}

// -1 where the name is not a number.
static long number_of(const char *name)
{
    char *end = NULL;
    long number = strtol(name, &end, 10);
    return end > name && !*end ? number : -1;
}

void gpu_list_visible(const char *setting, int installed, struct words *names)
{
    for (int i = 0; !setting && i < installed; i++) {
        words_printf(names, "%d", i);
    }
    AUTO_FREE char *list = string_copy(setting ?: "");
    char *rest = list;
    // As CUDA does, stop at the first that names no GPU.
    for (const char *name; (name = strsep(&rest, ","));) {
        name += strspn(name, " ");
        if (!text_starts_with(name, "GPU-") && !text_starts_with(name, "MIG-") &&
            (number_of(name) < 0 || number_of(name) >= installed)) {
            return;
        }
        words_add(names, name);
    }
}

bool gpu_choose(int index, int *count, struct error *err)
{
    const char *setting = getenv(VISIBLE);
    AUTO_WORDS struct words names = {0};
    gpu_list_visible(setting, gpu_count_installed(), &names);
    *count = (int)names.count;
    if (!names.items || index >= *count) {
        return error_set(err, ERROR_INVALID, "there is no GPU %d: this host has %d%s%s", index,
                         *count, setting ? " under " VISIBLE "=" : "", setting ?: "");
    }
    return setenv(VISIBLE, names.items[index], 1) == 0 || error_errno(err, "cannot set " VISIBLE);
}

struct gpu_place gpu_find_place(void)
{
    const char *name = getenv(VISIBLE) ?: "0";
    int (*find)(const char *, void **) = nvml_function("nvmlDeviceGetHandleByUUID");
    int (*index_of)(void *, unsigned *) = nvml_function("nvmlDeviceGetIndex");
    void *handle = NULL;
    unsigned index = MAX(number_of(name), 0);
    if (number_of(name) < 0 && find && index_of && find(name, &handle) == 0) {
        index_of(handle, &index);
    }
    int installed = gpu_count_installed();
    return (struct gpu_place){(int)index, MAX(installed, (int)index + 1)};
}

double gpu_peak_bytes_per_s(const struct device_info *info)
{
    double transfers_per_s = 2 * 1e3 * info->attributes[cudaDevAttrMemoryClockRate];
    return transfers_per_s * info->attributes[cudaDevAttrGlobalMemoryBusWidth] / 8;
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

void gpu_sensors_read(const struct gpu_sensors *sensors, cJSON *object)
{
    if (!sensors) {
        return;
    }
    unsigned value = 0;
    unsigned long long reasons = 0;
    if (sensors->clock(sensors->handle, NVML_CLOCK_SM, &value) == 0) {
        cJSON_AddNumberToObject(object, "sm_clock_mhz", value);
    }
    if (sensors->clock(sensors->handle, NVML_CLOCK_MEMORY, &value) == 0) {
        cJSON_AddNumberToObject(object, "memory_clock_mhz", value);
    }
    if (sensors->temperature(sensors->handle, NVML_TEMPERATURE_GPU, &value) == 0) {
        cJSON_AddNumberToObject(object, "temperature_c", value);
    }
    if (sensors->throttling(sensors->handle, &reasons) == 0) {
        cJSON_AddBoolToObject(object, "throttled", (reasons & NVML_POWER_OR_HEAT_REASONS) != 0);
    }
}
