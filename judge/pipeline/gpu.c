#include "judge/pipeline/gpu.h"

#include <dlfcn.h>
#include <driver_types.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

#define NVML_LIBRARY "libnvidia-ml.so.1"
#define UVM_DEVICE "/dev/nvidia-uvm"
#define TURN_POLL_MS 2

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

double gpu_peak_bytes_per_s(const struct device_info *info)
{
    double transfers_per_s = 2 * 1e3 * info->attributes[cudaDevAttrMemoryClockRate];
    return transfers_per_s * info->attributes[cudaDevAttrGlobalMemoryBusWidth] / 8;
}

static char *uuid_text(const struct device_info *info)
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
    void *library = dlopen(NVML_LIBRARY, RTLD_LAZY);
    if (!library) {
        return NULL;
    }
    int (*start)(void) = dlsym(library, "nvmlInit_v2");
    int (*find)(const char *, void **) = dlsym(library, "nvmlDeviceGetHandleByUUID");
    AUTO_FREE struct gpu_sensors *sensors = memory_new(1, sizeof *sensors);
    sensors->clock = dlsym(library, "nvmlDeviceGetClockInfo");
    sensors->temperature = dlsym(library, "nvmlDeviceGetTemperature");
    sensors->throttling = dlsym(library, "nvmlDeviceGetCurrentClocksThrottleReasons");
    AUTO_FREE char *uuid = uuid_text(info);
    bool usable = start && find && sensors->clock && sensors->temperature && sensors->throttling &&
                  start() == 0 && find(uuid, &sensors->handle) == 0;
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

// Judges of different users share the file, and Linux refuses O_CREAT on another's file in /tmp.
static int open_lock(const char *path)
{
    int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    int fd = open(path, flags | O_CREAT | O_EXCL, 0444);
    if (fd >= 0) {
        fchmod(fd, 0444);
    }
    return fd < 0 && errno == EEXIST ? open(path, flags) : fd;
}

bool gpu_take_turn(const struct device_info *info, int cancel_fd, int *lock_fd, struct error *err)
{
    AUTO_FREE char *uuid = uuid_text(info);
    AUTO_FREE char *path = string_format("/tmp/warpjudge-%s.lock", uuid);
    AUTO_CLOSE int fd = open_lock(path);
    *lock_fd = -1;
    while (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) != 0) {
        if (fd < 0 || errno != EWOULDBLOCK) {
            return error_errno(err, "cannot lock %s", path);
        }
        if (poll(&(struct pollfd){cancel_fd, POLLIN, 0}, 1, TURN_POLL_MS) > 0) {
            return true;
        }
    }
    *lock_fd = fd_take(&fd);
    return true;
}
