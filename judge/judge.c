// Opens a judge on the device that the settings name, and its slots.
#include "judge/judge.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "host/driver.h"
#include "judge/slots/sizing.h"

#define GPU_CALL_LIMIT_MS 5000
#define EMULATOR_CALL_LIMIT_MS 10000
// For all of a job's calls together, and for the host code in them.
#define JOB_LIMIT_MS 60000
#define JOB_HOST_LIMIT_MS 10000

bool slot_open(struct judge *judge, struct slot **slot, struct error *err)
{
    AUTO_SLOT struct slot *opened = memory_new(1, sizeof *opened);
    if (!slot_start(judge, opened, err)) {
        return false;
    }
    *slot = TAKE(opened);
    return true;
}

void slot_close(struct slot **slot)
{
    AUTO_FREE struct slot *closed = TAKE(*slot);
    if (closed) {
        judge_close(&closed->emulator);
        slot_stop(closed);
    }
}

static bool open_on(bool gpu, const struct judge_settings *settings, struct judge **judge,
                    struct error *err)
{
    AUTO_JUDGE struct judge *opened = memory_new(1, sizeof *opened);
    *opened =
        (struct judge){.call_limit_ms = settings->call_limit_ms
                                            ?: gpu ? GPU_CALL_LIMIT_MS
                                                   : EMULATOR_CALL_LIMIT_MS,
                       .job_time = {.limit_ms = JOB_LIMIT_MS, .host_limit_ms = JOB_HOST_LIMIT_MS},
                       .hurried = getenv("WARPJUDGE_TEST_HURRIED") != NULL,
                       .turns.lock = PTHREAD_MUTEX_INITIALIZER,
                       .recent.lock = PTHREAD_MUTEX_INITIALIZER};
    if (gpu && !driver_find_folder(&opened->driver_folder, err)) {
        return false;
    }
    sizing_divide_cores(opened, settings->slots);
    if (!slot_open(opened, &opened->first_slot, err)) {
        return false;
    }
    sizing_count_slots(opened, settings->slots);
    if (gpu) {
        AUTO_FREE char *uuid = gpu_uuid_text(&opened->device);
        snprintf(opened->turns.lock_stem, sizeof opened->turns.lock_stem, "/tmp/warpjudge-%s",
                 uuid);
    }
    *judge = TAKE(opened);
    return true;
}

static bool open_gpu(const struct judge_settings *settings, struct judge **judge, struct error *err)
{
    if (driver_is_present()) {
        return open_on(true, settings, judge, err);
    }
    return error_set(err, ERROR_SYSTEM, "%s",
                     driver_is_windows()
                         ? "Windows lends WSL2 no NVIDIA driver. Check with nvidia-smi."
                         : "this machine has no NVIDIA GPU, or its driver is not loaded (there is "
                           "no /dev/nvidiactl). Check with nvidia-smi, or use --device emulator");
}

#define ON_THE_EMULATOR                                                                            \
    ", so kernels run on the emulator: verdicts are real, and there are no times."

// On Linux's own driver, a GPU that fails is a fault to mend, and `auto` must not hide it.
static bool open_best(const struct judge_settings *settings, struct judge **judge,
                      struct error *err)
{
    cpu_set_t cpus;
    BUG_UNLESS(sched_getaffinity(0, sizeof cpus, &cpus) == 0);
    if (open_gpu(settings, judge, err)) {
        return true;
    }
    if (driver_is_present() && !driver_is_windows()) {
        return false;
    }
    // Opening the GPU may have set some aside.
    sched_setaffinity(0, sizeof cpus, &cpus);
    if (!open_on(false, settings, judge, err)) {
        return false;
    }
    // Visitors see this, so it leaves the driver's words to doctor.
    (*judge)->notice = driver_is_present()
                           ? "This is WSL2, whose NVIDIA driver lacks something that judging needs "
                             "(`warpjudge doctor` names it)" ON_THE_EMULATOR
                           : "This machine has no NVIDIA GPU" ON_THE_EMULATOR;
    return true;
}

bool judge_open(const struct judge_settings *settings, struct judge **judge, struct error *err)
{
    if (sodium_init() < 0) {
        return error_set(err, ERROR_SYSTEM, "cannot start libsodium");
    }
    if (strcmp(settings->device, "emulator") == 0) {
        return open_on(false, settings, judge, err);
    }
    if (strcmp(settings->device, "cuda") == 0) {
        return open_gpu(settings, judge, err);
    }
    return strcmp(settings->device, "auto") == 0
               ? open_best(settings, judge, err)
               : error_set(err, ERROR_INVALID, "the device must be auto, cuda or emulator, not %s",
                           settings->device);
}

void judge_close(struct judge **judge)
{
    AUTO_FREE struct judge *closed = TAKE(*judge);
    if (closed) {
        slot_close(&closed->first_slot);
        compilation_free(&closed->support);
        recent_free(&closed->recent);
        free(closed->sensors);
        free(closed->driver_folder);
    }
}

const char *judge_backend(const struct judge *judge)
{
    return judge->device.emulated ? "emulator" : "cuda";
}

void judge_describe(const struct judge *judge, struct result *result)
{
    result->backend = string_copy(judge_backend(judge));
    result->device = string_copy(judge->device.name);
    result->toolchain = string_copy(judge->toolchain.version);
}
