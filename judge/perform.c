// Takes a job to its result, in a slot.
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/file.h"
#include "judge/jobs/jobs.h"
#include "judge/judge.h"
#include "judge/languages/languages.h"
#include "judge/languages/triton/advice.h"
#include "judge/round/referee.h"

bool slot_probe(struct slot *slot, struct error *err)
{
    // It goes ahead of every job that waits.
    AUTO_JUDGING struct judging judging = judging_new(slot, &(struct job){0}, NULL);
    slot_admit(slot, NULL);
    bool works = slot_ensure_referee(slot, err) && judging_take_turn(&judging, err) &&
                 referee_probe(slot, err);
    judging_end_turn(&judging);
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
    struct error why;
    if (!languages_check(job->language, &why)) {
        result_decide(result, VERDICT_UNSUPPORTED, "This judge cannot run %s: %s.",
                      language_traits(job->language)->title, why.message);
    } else if (job->language != LANGUAGE_CUDA && job_kind_traits(job->kind)->whole_program) {
        result_decide(result, VERDICT_UNSUPPORTED, "The playground runs only CUDA.");
    }
    return !result_is_decided(result);
}

// Every call that makes a stream or a graph has that word in its name. A comparison's rivals have
// many queues, so its first source does too.
static enum queues queues_needed(const struct job *job)
{
    bool overlaps = job->rivals.count ||
                    memmem(job->source, job->source_bytes, "Stream", strlen("Stream")) ||
                    memmem(job->source, job->source_bytes, "Graph", strlen("Graph"));
    return overlaps ? MANY_QUEUES : ONE_QUEUE;
}

#define FUNCTION(constant, word, ...) job_##word,
static bool (*const functions[JOB_KIND_COUNT])(struct judging *,
                                               struct error *) = {JOB_KINDS(FUNCTION)};

static bool perform(struct judging *judging, struct error *err)
{
    struct slot *slot = judging->slot;
    const struct problem *problem = judging->job->problem;
    slot_admit(slot, problem && problem->untrusted ? problem->folder : NULL);
    slot->guest.observer = judging->observer;
    slot->queues = queues_needed(judging->job);
    if (!slot_ensure_executor(slot, err) || !slot_ensure_referee(slot, err)) {
        return false;
    }
    slot->executor_used = true;
    if (problem) {
        judging->result.problem = string_copy(problem->slug);
        judging->result.problem_version = string_copy(problem->version);
    }
    return functions[judging->job->kind](judging, err);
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

static void decide_failure(const struct slot *slot, const struct error *err, struct result *result)
{
    if (slot->guest.cancelled) {
        result_decide(result, VERDICT_CANCELLED, "Cancelled.");
        return;
    }
    result_decide(result, VERDICT_JUDGE_ERROR,
                  "The judge failed, through no fault of your code: %s", err->message);
    result->host_busy = err->kind == ERROR_BUSY;
    result->reference_failed = slot->guest.failed;
}

struct result slot_run_within(struct slot *slot, const struct job *job,
                              const struct job_observer *observer, int64_t limit_ms)
{
    int64_t start_ms = clock_monotonic_ms();
    struct error err;
    bool ready = !job_kind_traits(job->kind)->on_emulator || turn_to_emulator(&slot, &err);
    struct judging judging = judging_new(slot, job, observer);
    judging.time.limit_ms = MIN(judging.time.limit_ms, limit_ms);
    judge_describe(slot->judge, &judging.result);
    slot->judge->jobs++;
    if (!ready || (check_source(job, &judging.result) && !perform(&judging, &err))) {
        service_stop(&slot->executor);
        slot_drop_referee(slot);
        decide_failure(slot, &err, &judging.result);
    }
    if (job->language == LANGUAGE_TRITON) {
        triton_advise(slot->executor.program, &judging.result);
    }
    slot->guest.failed = slot->guest.cancelled = false;
    slot->judge->jobs--;
    judging_end_turn(&judging);
    fd_close(&slot->staging_fd);
    judging_add_times(&judging, start_ms);
    if (judging.seeds_drawn) {
        SET(&judging.result, seed, (int64_t)judging.seed);
    }
    return judging.result;
}

struct result slot_run(struct slot *slot, const struct job *job,
                       const struct job_observer *observer)
{
    return slot_run_within(slot, job, observer, INT64_MAX);
}

struct result judge_run(struct judge *judge, const struct job *job,
                        const struct job_observer *observer)
{
    return slot_run(judge->first_slot, job, observer);
}
