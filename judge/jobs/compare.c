// Times several solutions in interleaved rounds, so that whatever drifts on the GPU, such as its
// clock, touches all alike. Each has an executor of its own, and they share the referee.
//
// A lap is one timed round of each ranked size for each solution. Ratios are taken within a lap.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "judge/jobs/jobs.h"
#include "judge/round/round.h"
#include "judge/round/timing.h"
#include "judge/slots/samples.h"
#include "judge/steps/steps.h"

#define LEAST_LAPS 7
#define LEAST_STEADY_LAPS 61
#define STEADY_NOISE 0.001
#define BUDGET_MS 3000
#define MOST_DOUBTS 10
// No number of rounds shows how a solution would fare in another context, where its code and its
// scratch memory lie elsewhere. This is that part of the noise.
#define CONTEXT_NOISE 0.003
#define RATIO_SCALE 1e9

struct entry {
    struct judging *judging;
    int64_t lap_ns; // 0 where the lap had a round that is not believed
    size_t doubts;
    struct samples times;
    struct samples ratios; // to the first entry's time, in billionths

    // A rival's.
    struct job job;
    struct judging own_judging;
    struct service executor;
    struct build build;
};

struct lineup {
    struct job_observer silent;
    struct plan plan;
    struct entry entries[1 + JOB_MAX_RIVALS];
    size_t count;
};

static void lineup_free(struct lineup **lineup)
{
    for (size_t i = 1; i < (*lineup)->count; i++) {
        struct entry *rival = &(*lineup)->entries[i];
        build_free(&rival->build);
        service_stop(&rival->executor);
        judging_free(&rival->own_judging);
    }
    plan_free(&(*lineup)->plan);
    free(*lineup);
}

static bool is_timed(const struct entry *entry)
{
    return !result_is_decided(&entry->judging->result) &&
           entry->doubts < entry->times.count + MOST_DOUBTS;
}

static bool start_rival(struct lineup *lineup, const char *source, struct error *err)
{
    const struct judging *first = lineup->entries[0].judging;
    const struct language_list *languages = &first->job->rival_languages;
    size_t index = lineup->count - 1;
    struct entry *rival = &lineup->entries[lineup->count++];
    rival->job = *first->job;
    rival->job.language = index < languages->count ? languages->items[index] : first->job->language;
    rival->job.source = source;
    rival->job.source_bytes = strlen(source);
    rival->own_judging = judging_new(first->slot, &rival->job, &lineup->silent);
    rival->own_judging.executor = &rival->executor;
    rival->judging = &rival->own_judging;
    plan_foresee(&lineup->plan, rival->judging);
    build_start_submission(&rival->build, rival->judging);
    return service_start(&rival->executor, "executor", first->judge->driver_folder, MANY_QUEUES,
                         err);
}

// The rivals compile, and their contexts are made, before the first takes its turn on the GPU.
static bool set_up(struct lineup *lineup, struct error *err)
{
    struct judging *first = lineup->entries[0].judging;
    judging_report(first, "compiling", 0, 1);
    FOR_ITEMS (source, &first->job->rivals) {
        if (lineup->count == ARRAY_COUNT(lineup->entries)) {
            return error_set(err, ERROR_INVALID, "a comparison has at most %d rivals",
                             JOB_MAX_RIVALS);
        }
        if (!start_rival(lineup, *source, err)) {
            return false;
        }
    }
    for (size_t i = 1; i < lineup->count; i++) {
        struct entry *rival = &lineup->entries[i];
        if (!build_finish_submission(&rival->build, rival->judging, err) ||
            !service_ask(&rival->executor, &(struct control_request){.call = CONTROL_DESCRIBE}, -1,
                         NULL, NULL, err)) {
            return false;
        }
    }
    if (!steps_set_up(first, &lineup->plan, err)) {
        return false;
    }
    for (size_t i = 1; i < lineup->count && !result_is_decided(&first->result); i++) {
        struct entry *rival = &lineup->entries[i];
        if (is_timed(rival) &&
            (!steps_attach_executor(rival->judging, err) ||
             !judging_load(rival->judging, &rival->build.compilation, NULL, err))) {
            return false;
        }
    }
    return true;
}

static bool run_rounds(const struct lineup *lineup, struct entry *entry, bool timed,
                       struct error *err)
{
    double log_sum = 0;
    bool believed = timed;
    for (size_t i = 0; i < lineup->plan.count && is_timed(entry); i++) {
        struct round_measure measure = {0};
        if (!round_run(entry->judging, lineup->plan.cases[i], timed ? &measure : NULL, err)) {
            return false;
        }
        believed = believed && timing_believes(entry->judging, &measure);
        log_sum += log(fmax((double)measure.time_ns, 1));
    }
    entry->lap_ns = believed ? llround(exp(log_sum / (double)lineup->plan.count)) : 0;
    entry->doubts += timed && !believed;
    return true;
}

// Each lap starts with another entry, and counts only if every round in it is believed.
static bool run_lap(struct lineup *lineup, size_t lap, struct error *err)
{
    struct entry *all = lineup->entries;
    bool whole = true;
    for (size_t i = 0; i < lineup->count; i++) {
        struct entry *next = &all[(lap + i) % lineup->count];
        if (is_timed(next) && !run_rounds(lineup, next, lap > 0, err)) {
            return false;
        }
        whole &= !is_timed(next) || next->lap_ns;
    }
    for (size_t i = 0; i < lineup->count && whole && is_timed(all); i++) {
        if (is_timed(&all[i])) {
            samples_add(&all[i].times, all[i].lap_ns);
            samples_add(&all[i].ratios,
                        llround(RATIO_SCALE * (double)all[i].lap_ns / (double)all[0].lap_ns));
        }
    }
    return true;
}

static bool is_finished(const struct lineup *lineup, int64_t spent_ms)
{
    const struct entry *all = lineup->entries;
    size_t laps = all[0].times.count;
    bool steady = laps >= LEAST_STEADY_LAPS;
    for (size_t i = 0; i < lineup->count && steady; i++) {
        steady = !is_timed(&all[i]) || samples_noise(&all[i].ratios) <= STEADY_NOISE;
    }
    return !is_timed(all) || steady || laps == SAMPLES_MAX ||
           (laps >= LEAST_LAPS && spent_ms >= BUDGET_MS);
}

static struct result_compared describe(const struct entry *entry, bool first, bool timed)
{
    struct result_compared shown = {.verdict = entry->judging->result.verdict};
    if (timed && is_timed(entry)) {
        SET(&shown, time_us, round_to_digits(samples_quantile_ns(&entry->times, 0.5) / 1e3, 5));
        SET(&shown, noise, round_to_digits(hypot(samples_noise(&entry->times), CONTEXT_NOISE), 2));
        SET(&shown, ratio,
            round_to_digits(samples_quantile_ns(&entry->ratios, 0.5) / RATIO_SCALE, 5));
        SET(&shown, ratio_noise,
            first ? 0 : round_to_digits(hypot(samples_noise(&entry->ratios), CONTEXT_NOISE), 2));
    }
    return shown;
}

static void conclude(const struct lineup *lineup)
{
    const struct entry *all = lineup->entries;
    struct result *result = &all->judging->result;
    ENSURE(result->comparison)->rounds = (int64_t)all->times.count;
    for (size_t i = 0; i < lineup->count; i++) {
        *ITEMS_ADD(&result->comparison->entries) = describe(&all[i], i == 0, is_timed(all));
    }
    SET(result, ranked, false);
    gpu_sensors_read(all->judging->judge->sensors, ENSURE(result->gpu));
    if (is_timed(all)) {
        result_say(result, "Timed in %zu interleaved rounds.", all->times.count);
    } else {
        result_say(result, "The times cannot be believed, so nothing was compared. "
                           "Another program may be using the GPU; try again.");
    }
}

bool job_compare(struct judging *judging, struct error *err)
{
    const struct problem *problem = judging->job->problem;
    struct result *result = &judging->result;
    if (judging->judge->device.emulated) {
        result_decide(result, VERDICT_UNSUPPORTED,
                      "A comparison is of times, and the emulator gives none.");
        return true;
    }
    CLEANUP(lineup_free) struct lineup *lineup = memory_new(1, sizeof *lineup);
    lineup->plan.cases = memory_new(problem->case_count, sizeof(struct problem_case *));
    lineup->silent = *judging->observer;
    lineup->silent.progress = NULL;
    lineup->entries[lineup->count++].judging = judging;
    for (size_t i = 0; i < problem->case_count; i++) {
        if (problem->cases[i].kind == CASE_RANKED) {
            lineup->plan.cases[lineup->plan.count++] = &problem->cases[i];
        }
    }
    lineup->plan.timed_count = lineup->plan.count;
    if (!set_up(lineup, err)) {
        return false;
    }
    int64_t start_ms = clock_monotonic_ms();
    judging_report(judging, "timing", 0, 1);
    int64_t origin_ms = start_ms - judging->waited_ms;
    for (size_t lap = 0;
         !is_finished(lineup, clock_monotonic_ms() - origin_ms - judging->waited_ms); lap++) {
        if (!run_lap(lineup, lap, err) || !judging_give_way(judging, err)) {
            return false;
        }
    }
    JUDGING_END_STAGE(judging, time, start_ms);
    if (!result_is_decided(result)) {
        conclude(lineup);
    }
    return true;
}
