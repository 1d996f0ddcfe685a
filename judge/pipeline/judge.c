// A judge's life: finding its device, keeping its referee, and taking each job to a result.
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "host/driver.h"
#include "judge/pipeline/jobs.h"
#include "judge/pipeline/refereeing.h"
#include "judge/tools/tool_jobs.h"

#define GPU_CALL_LIMIT_MS 5000
#define EMULATOR_CALL_LIMIT_MS 10000
// For all of a job's calls together, and for the host code in them.
#define JOB_LIMIT_MS 60000
#define JOB_HOST_LIMIT_MS 10000

static bool compile_support(struct judge *judge, struct error *err)
{
    struct target target = gpu_target(&judge->device);
    if (!toolchain_find(&target, &judge->toolchain, err)) {
        return false;
    }
    AUTO_BUILD struct build build = {0};
    build_start_support(&build, judge);
    if (!judge->device.emulated) {
        judge->sensors = gpu_sensors_open(&judge->device);
    }
    build_prepare(judge);
    if (!build_finish_own(&build, err)) {
        return false;
    }
    judge->support = build.compilation;
    build.compilation = (struct compilation){0};
    return true;
}

static bool start_referee(struct judge *judge, struct error *err)
{
    struct control_reply reply;
    if (!station_start(&judge->referee, "referee", judge->driver_folder, err) ||
        !station_ask(&judge->referee, &(struct control_request){.call = CONTROL_DESCRIBE}, -1,
                     &reply, NULL, err)) {
        return false;
    }
    const struct buffer *support = &judge->support.device_code;
    if (!support->bytes) {
        judge->device = reply.device;
        if (!compile_support(judge, err)) {
            return false;
        }
    }
    return station_ask_with(&judge->referee,
                            &(struct control_request){.call = CONTROL_LOAD_SUPPORT}, support->data,
                            support->bytes, NULL, err);
}

bool judge_ensure_referee(struct judge *judge, struct error *err)
{
    if (station_has_died(&judge->referee)) {
        judge_drop_referee(judge);
    }
    return judge->referee.helper || start_referee(judge, err);
}

// Does not wait for it.
static bool ensure_fresh_executor(struct judge *judge, struct error *err)
{
    if (judge->executor_used || station_has_died(&judge->executor)) {
        station_stop(&judge->executor);
    }
    judge->executor_used = false;
    return judge->executor.helper ||
           station_start(&judge->executor, "executor", judge->driver_folder, err);
}

void judge_drop_referee(struct judge *judge)
{
    station_stop(&judge->referee);
    judge->loaded_reference[0] = '\0';
    judge->memory_reserved = false;
}

static bool open_on(bool gpu, const struct judge_settings *settings, struct judge **judge,
                    struct error *err)
{
    AUTO_JUDGE struct judge *opened = memory_new(1, sizeof *opened);
    opened->staging_fd = -1;
    if (gpu && !driver_find_folder(&opened->driver_folder, err)) {
        return false;
    }
    opened->crew = crew_new(settings, !opened->driver_folder);
    if (!ensure_fresh_executor(opened, err) || !judge_ensure_referee(opened, err)) {
        return false;
    }
    crew_fit_device(opened->crew, settings, &opened->device);
    opened->job_time = (struct job_time){JOB_LIMIT_MS, JOB_HOST_LIMIT_MS, 0, 0};
    opened->call_limit_ms = settings->call_limit_ms
                                ?: opened->device.emulated ? EMULATOR_CALL_LIMIT_MS
                                                           : GPU_CALL_LIMIT_MS;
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
    // The GPU's crew may have set some aside.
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

bool judge_open_beside(const struct judge *first, struct judge **judge, struct error *err)
{
    AUTO_JUDGE struct judge *opened = memory_new(1, sizeof *opened);
    *opened = (struct judge){.borrows = true,
                             .crew = first->crew,
                             .toolchain = first->toolchain,
                             .driver_folder = first->driver_folder,
                             .device = first->device,
                             .sensors = first->sensors,
                             .call_limit_ms = first->call_limit_ms,
                             .job_time = first->job_time,
                             .support = first->support,
                             .staging_fd = -1};
    if (!ensure_fresh_executor(opened, err) || !judge_ensure_referee(opened, err)) {
        return false;
    }
    *judge = TAKE(opened);
    return true;
}

int judge_slots(const struct judge *judge)
{
    return judge->crew->slots;
}

void judge_close(struct judge **judge)
{
    AUTO_FREE struct judge *closed = TAKE(*judge);
    if (!closed) {
        return;
    }
    judge_close(&closed->analyser);
    station_stop(&closed->executor);
    station_stop(&closed->referee);
    if (!closed->borrows) {
        compilation_free(&closed->support);
        crew_free(&closed->crew);
        free(closed->sensors);
        free(closed->driver_folder);
    }
}

void judge_describe(const struct judge *judge, cJSON *object)
{
    cJSON_AddStringToObject(object, "backend", judge->device.emulated ? "emulator" : "cuda");
    json_add_text(object, "device", judge->device.name);
    cJSON_AddStringToObject(object, "toolchain", judge->toolchain.version);
}

bool judge_is_emulated(const struct judge *judge)
{
    return judge->device.emulated;
}

const char *judge_notice(const struct judge *judge)
{
    return judge->notice;
}

const char *judge_isolating_option(const struct judge *judge)
{
    return gpu_isolating_option(&judge->device);
}

bool judge_probe(struct judge *judge, struct error *err)
{
    // It goes ahead of every job that waits.
    struct trial trial = trial_new(judge, &(struct job){0}, NULL);
    bool works = judge_ensure_referee(judge, err) && trial_take_turn(&trial, err) &&
                 referee_probe(judge, err);
    trial_end_turn(&trial);
    cJSON_Delete(result_finish(&trial.result));
    return works;
}

void judge_rest(struct judge *judge)
{
    // The next job meets any failure again, and reports it.
    struct error ignored;
    if (judge->memory_reserved && !referee_release(judge, &ignored)) {
        judge_drop_referee(judge);
    }
    if (!ensure_fresh_executor(judge, &ignored)) {
        station_stop(&judge->executor);
    }
    if (judge->analyser) {
        judge_rest(judge->analyser);
    }
}

static bool check_source(const struct job *job, struct result *result)
{
    if (job->source_bytes > SOURCE_MAX_BYTES) {
        result_decide(result, VERDICT_COMPILE_ERROR,
                      "The file is larger than the limit of %llu KiB.", SOURCE_MAX_BYTES / KIB);
    } else if (memchr(job->source, '\0', job->source_bytes)) {
        result_decide(result, VERDICT_COMPILE_ERROR,
                      "The file has NUL bytes, so it is UTF-16 or not text. Save it as UTF-8.");
    }
    return !result_is_decided(result);
}

static bool (*const ways[JOB_KIND_COUNT])(struct trial *, struct error *) = {
    [JOB_SUBMIT] = job_judge_solution,    [JOB_RUN] = job_judge_solution,
    [JOB_PLAY] = job_play_program,        [JOB_ANALYSE] = job_judge_solution,
    [JOB_INSPECT] = job_inspect_solution, [JOB_COMPARE] = job_compare_solutions,
    [JOB_BASELINE] = job_judge_baseline,  [JOB_PROFILE] = job_profile_solution,
    [JOB_CHECK] = job_check_solution,
};

static bool run_trial(struct trial *trial, struct error *err)
{
    struct judge *judge = trial->judge;
    if (!ensure_fresh_executor(judge, err) || !judge_ensure_referee(judge, err)) {
        return false;
    }
    judge->executor_used = true;
    if (trial->job->kind != JOB_PLAY) {
        const struct problem *problem = trial->job->problem;
        cJSON_AddStringToObject(trial->result.members, "problem", problem->slug);
        cJSON_AddStringToObject(trial->result.members, "problem_version", problem->version);
    }
    return ways[trial->job->kind]
               ? ways[trial->job->kind](trial, err)
               : error_set(err, ERROR_UNSUPPORTED, "this judge has no such kind of job");
}

static bool turn_to_emulator(struct judge **judge, struct error *err)
{
    struct judge *own = *judge;
    if (!own->device.emulated && !own->analyser &&
        !judge_open(&(struct judge_settings){.device = "emulator"}, &own->analyser, err)) {
        return false;
    }
    *judge = own->analyser ?: own;
    return true;
}

cJSON *judge_run(struct judge *judge, const struct job *job, const struct job_observer *observer)
{
    int64_t start_ms = clock_monotonic_ms();
    struct error err;
    bool ready = job->kind != JOB_ANALYSE || turn_to_emulator(&judge, &err);
    struct trial trial = trial_new(judge, job, observer);
    judge_describe(judge, trial.result.members);
    judge->crew->jobs++;
    if (!ready || (check_source(job, &trial.result) && !run_trial(&trial, &err))) {
        station_stop(&judge->executor);
        judge_drop_referee(judge);
        result_decide(&trial.result, VERDICT_JUDGE_ERROR,
                      "The judge failed, through no fault of your code: %s", err.message);
        if (err.kind == ERROR_BUSY) {
            cJSON_AddTrueToObject(trial.result.members, "host_busy");
        }
    }
    judge->crew->jobs--;
    trial_end_turn(&trial);
    fd_close(&judge->staging_fd);
    trial_add_times(&trial, start_ms);
    return result_finish(&trial.result);
}
