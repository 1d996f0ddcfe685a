// Takes a job to its result, in a slot.
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "judge/jobs/jobs.h"
#include "judge/jobs/tool_steps.h"
#include "judge/judge.h"
#include "judge/round/referee.h"

bool slot_probe(struct slot *slot, struct error *err)
{
    // It goes ahead of every job that waits.
    struct judging judging = judging_new(slot, &(struct job){0}, NULL);
    bool works = slot_ensure_referee(slot, err) && judging_take_turn(&judging, err) &&
                 referee_probe(slot, err);
    judging_end_turn(&judging);
    cJSON_Delete(result_finish(&judging.result));
    return works;
}

void slot_prepare_next(struct slot *slot)
{
    // The next job meets any failure again, and reports it.
    struct error ignored;
    if (slot->memory_reserved && !referee_release(slot, &ignored)) {
        slot_drop_referee(slot);
    }
    if (!slot_ensure_executor(slot, &ignored)) {
        service_stop(&slot->executor);
    }
    if (slot->emulator) {
        slot_prepare_next(slot->emulator->first_slot);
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

static bool (*const ways[JOB_KIND_COUNT])(struct judging *, struct error *) = {
    [JOB_SUBMIT] = job_judge_solution,    [JOB_RUN] = job_judge_solution,
    [JOB_PLAY] = job_play_program,        [JOB_ANALYSE] = job_judge_solution,
    [JOB_INSPECT] = job_inspect_solution, [JOB_COMPARE] = job_compare_solutions,
    [JOB_BASELINE] = job_judge_baseline,  [JOB_PROFILE] = job_profile_solution,
    [JOB_CHECK] = job_check_solution,
};

static bool run_judging(struct judging *judging, struct error *err)
{
    struct slot *slot = judging->slot;
    if (!slot_ensure_executor(slot, err) || !slot_ensure_referee(slot, err)) {
        return false;
    }
    slot->executor_used = true;
    if (judging->job->kind != JOB_PLAY) {
        const struct problem *problem = judging->job->problem;
        cJSON_AddStringToObject(judging->result.members, "problem", problem->slug);
        cJSON_AddStringToObject(judging->result.members, "problem_version", problem->version);
    }
    return ways[judging->job->kind]
               ? ways[judging->job->kind](judging, err)
               : error_set(err, ERROR_UNSUPPORTED, "this judge has no such kind of job");
}

static bool turn_to_emulator(struct slot **slot, struct error *err)
{
    struct slot *own = *slot;
    if (!own->judge->device.emulated && !own->emulator &&
        !judge_open(&(struct judge_settings){.device = "emulator"}, &own->emulator, err)) {
        return false;
    }
    *slot = own->emulator ? own->emulator->first_slot : own;
    return true;
}

cJSON *slot_run(struct slot *slot, const struct job *job, const struct job_observer *observer)
{
    int64_t start_ms = clock_monotonic_ms();
    struct error err;
    bool ready = job->kind != JOB_ANALYSE || turn_to_emulator(&slot, &err);
    struct judging judging = judging_new(slot, job, observer);
    judge_describe(slot->judge, judging.result.members);
    slot->judge->jobs++;
    if (!ready || (check_source(job, &judging.result) && !run_judging(&judging, &err))) {
        service_stop(&slot->executor);
        slot_drop_referee(slot);
        result_decide(&judging.result, VERDICT_JUDGE_ERROR,
                      "The judge failed, through no fault of your code: %s", err.message);
        if (err.kind == ERROR_BUSY) {
            cJSON_AddTrueToObject(judging.result.members, "host_busy");
        }
    }
    slot->judge->jobs--;
    judging_end_turn(&judging);
    fd_close(&slot->staging_fd);
    judging_add_times(&judging, start_ms);
    return result_finish(&judging.result);
}

cJSON *judge_run(struct judge *judge, const struct job *job, const struct job_observer *observer)
{
    return slot_run(judge->first_slot, job, observer);
}
