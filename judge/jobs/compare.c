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

#define LEAST_LAPS 7
#define LEAST_STEADY_LAPS 61
#define STEADY_NOISE 0.001
#define BUDGET_MS 3000
#define MOST_DOUBTS 10
// No number of rounds shows how a solution would fare in another context, where its code and its
// scratch memory lie elsewhere. This is that part of the noise.
#define CONTEXT_NOISE 0.003
#define RATIO_SCALE 1e9

struct racer {
    struct judging *judging;
    int64_t lap_ns; // 0 where the lap had a round that is not believed
    size_t doubts;
    struct samples times;
    struct samples ratios; // to the first racer's time, in billionths

    // A rival's.
    struct job job;
    struct judging own_judging;
    struct service executor;
    struct build build;
};

struct race {
    struct job_observer silent;
    const struct problem_case **cases;
    size_t case_count;
    struct racer racers[1 + JOB_MAX_RIVALS];
    size_t count;
};

static void race_free(struct race **race)
{
    for (size_t i = 1; i < (*race)->count; i++) {
        struct racer *rival = &(*race)->racers[i];
        build_free(&rival->build);
        service_stop(&rival->executor);
        cJSON_Delete(result_finish(&rival->own_judging.result));
    }
    free((*race)->cases);
    free(*race);
}

static bool is_racing(const struct racer *racer)
{
    return !result_is_decided(&racer->judging->result) &&
           racer->doubts < racer->times.count + MOST_DOUBTS;
}

static bool start_rival(struct race *race, const char *source, struct error *err)
{
    const struct judging *first = race->racers[0].judging;
    struct racer *rival = &race->racers[race->count++];
    rival->job = *first->job;
    rival->job.source = source;
    rival->job.source_bytes = strlen(source);
    rival->own_judging = judging_new(first->slot, &rival->job, &race->silent);
    rival->own_judging.executor = &rival->executor;
    rival->judging = &rival->own_judging;
    build_start_submission(&rival->build, rival->judging);
    return service_start(&rival->executor, "executor", first->judge->driver_folder, err);
}

// The rivals compile, and their contexts are made, before the first takes its turn on the GPU.
static bool set_up(struct race *race, struct error *err)
{
    struct judging *first = race->racers[0].judging;
    judging_report(first, "compiling", 0, 1);
    for (const char *const *source = first->job->rivals; source && *source; source++) {
        if (race->count == ARRAY_COUNT(race->racers)) {
            return error_set(err, ERROR_INVALID, "a comparison has at most %d rivals",
                             JOB_MAX_RIVALS);
        }
        if (!start_rival(race, *source, err)) {
            return false;
        }
    }
    for (size_t i = 1; i < race->count; i++) {
        struct racer *rival = &race->racers[i];
        if (!build_finish_submission(&rival->build, rival->judging, err) ||
            !service_ask(&rival->executor, &(struct control_request){.call = CONTROL_DESCRIBE}, -1,
                         NULL, NULL, err)) {
            return false;
        }
    }
    if (!job_set_up(first, race->cases, race->case_count, err)) {
        return false;
    }
    for (size_t i = 1; i < race->count && !result_is_decided(&first->result); i++) {
        struct racer *rival = &race->racers[i];
        if (is_racing(rival) &&
            (!job_attach_executor(rival->judging, err) ||
             !judging_load(rival->judging, &rival->build.compilation, NULL, err))) {
            return false;
        }
    }
    return true;
}

static bool run_rounds(const struct race *race, struct racer *racer, bool timed, struct error *err)
{
    double log_sum = 0;
    bool believed = timed;
    for (size_t i = 0; i < race->case_count && is_racing(racer); i++) {
        struct round_measure measure = {0};
        if (!round_run(racer->judging, race->cases[i], timed ? &measure : NULL, err)) {
            return false;
        }
        believed = believed && timing_believes(racer->judging, &measure);
        log_sum += log(fmax((double)measure.time_ns, 1));
    }
    racer->lap_ns = believed ? llround(exp(log_sum / (double)race->case_count)) : 0;
    racer->doubts += timed && !believed;
    return true;
}

// Each lap starts with another racer, and counts only if every round in it is believed.
static bool run_lap(struct race *race, size_t lap, struct error *err)
{
    struct racer *all = race->racers;
    bool whole = true;
    for (size_t i = 0; i < race->count; i++) {
        struct racer *next = &all[(lap + i) % race->count];
        if (is_racing(next) && !run_rounds(race, next, lap > 0, err)) {
            return false;
        }
        whole &= !is_racing(next) || next->lap_ns;
    }
    for (size_t i = 0; i < race->count && whole && is_racing(all); i++) {
        if (is_racing(&all[i])) {
            samples_add(&all[i].times, all[i].lap_ns);
            samples_add(&all[i].ratios,
                        llround(RATIO_SCALE * (double)all[i].lap_ns / (double)all[0].lap_ns));
        }
    }
    return true;
}

static bool is_finished(const struct race *race, int64_t spent_ms)
{
    const struct racer *all = race->racers;
    size_t laps = all[0].times.count;
    bool steady = laps >= LEAST_STEADY_LAPS;
    for (size_t i = 0; i < race->count && steady; i++) {
        steady = !is_racing(&all[i]) || samples_noise(&all[i].ratios) <= STEADY_NOISE;
    }
    return !is_racing(all) || steady || laps == SAMPLES_MAX ||
           (laps >= LEAST_LAPS && spent_ms >= BUDGET_MS);
}

static void add_entry(cJSON *entries, const struct racer *racer, bool first, bool timed)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(entries, entry);
    cJSON_AddStringToObject(entry, "verdict", verdict_name(racer->judging->result.verdict));
    if (!timed || !is_racing(racer)) {
        return;
    }
    json_add_rounded(entry, "time_us", samples_quantile_ns(&racer->times, 0.5) / 1e3, 5);
    json_add_rounded(entry, "noise", hypot(samples_noise(&racer->times), CONTEXT_NOISE), 2);
    json_add_rounded(entry, "ratio", samples_quantile_ns(&racer->ratios, 0.5) / RATIO_SCALE, 5);
    json_add_rounded(entry, "ratio_noise",
                     first ? 0 : hypot(samples_noise(&racer->ratios), CONTEXT_NOISE), 2);
}

static void conclude(const struct race *race)
{
    const struct racer *all = race->racers;
    struct result *result = &all->judging->result;
    cJSON *comparison = result_object(result, "comparison");
    cJSON_AddNumberToObject(comparison, "rounds", (double)all->times.count);
    cJSON *entries = cJSON_AddArrayToObject(comparison, "entries");
    for (size_t i = 0; i < race->count; i++) {
        add_entry(entries, &all[i], i == 0, is_racing(all));
    }
    cJSON_AddFalseToObject(result->members, "ranked");
    gpu_sensors_read(all->judging->judge->sensors, result_object(result, "gpu"));
    if (is_racing(all)) {
        buffer_printf(&result->message, "Timed in %zu interleaved rounds.", all->times.count);
    } else {
        buffer_puts(&result->message, "The times cannot be believed, so nothing was compared. "
                                      "Another program may be using the GPU; try again.");
    }
}

bool job_compare_solutions(struct judging *judging, struct error *err)
{
    const struct problem *problem = judging->job->problem;
    struct result *result = &judging->result;
    if (judging->judge->device.emulated) {
        result_decide(result, VERDICT_UNSUPPORTED,
                      "A comparison is of times, and the emulator gives none.");
        return true;
    }
    CLEANUP(race_free) struct race *race = memory_new(1, sizeof *race);
    race->cases = memory_new(problem->case_count, sizeof(struct problem_case *));
    race->silent = *judging->observer;
    race->silent.progress = NULL;
    race->racers[race->count++].judging = judging;
    for (size_t i = 0; i < problem->case_count; i++) {
        if (problem->cases[i].kind == CASE_RANKED) {
            race->cases[race->case_count++] = &problem->cases[i];
        }
    }
    if (!set_up(race, err)) {
        return false;
    }
    int64_t start_ms = clock_monotonic_ms();
    judging_report(judging, "timing", 0, 1);
    int64_t origin_ms = start_ms - judging->waited_ms;
    for (size_t lap = 0; !is_finished(race, clock_monotonic_ms() - origin_ms - judging->waited_ms);
         lap++) {
        if (!run_lap(race, lap, err) || !judging_give_way(judging, err)) {
            return false;
        }
    }
    judging_end_stage(judging, "time", start_ms);
    if (!result_is_decided(result)) {
        conclude(race);
    }
    return true;
}
