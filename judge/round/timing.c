#include "judge/round/timing.h"

#include <math.h>

#include "base/clock.h"
#include "judge/slots/canary.h"
#include "judge/slots/samples.h"

// A round that falls short is run again, until this many more have fallen short than not, and a
// passing disturbance has had time to end. A disturbed run is repeated for as long, and at least
// once.
#define MOST_DOUBTS 5
#define PATIENCE_MS 2000
// For how long rounds that a busy host spoiled are run again.
#define BUSY_PATIENCE_MS 20000
#define TIME_DIGITS 5
#define GOLDEN_RATIO 1.618033988749895

struct case_timing {
    struct samples believed;
    struct samples doubted;
    struct canary_tally canary;
    struct round_measure last;
    int64_t spent_ms;   // on this run of rounds
    int64_t earlier_ms; // on runs that were disturbed, and thrown away
    int repeats;
    int64_t waits_ns; // for a processor, as read after the last round
};

static bool is_flagged(const struct case_timing *timing)
{
    return (timing->doubted.count >= timing->believed.count + MOST_DOUBTS &&
            timing->earlier_ms + timing->spent_ms >= PATIENCE_MS) ||
           timing->doubted.count == SAMPLES_MAX;
}

// A few believable rounds among many that are not prove nothing.
static bool is_measured(const struct case_timing *timing)
{
    return timing->believed.count == SAMPLES_MAX ||
           (timing->believed.count > timing->doubted.count &&
            samples_suffice(&timing->believed, timing->spent_ms));
}

bool timing_believes(const struct judging *judging, const struct round_measure *measure)
{
    const struct device_info *device = &judging->judge->device;
    struct device_physics physics = {gpu_peak_bytes_per_s(device),
                                     device->attributes[cudaDevAttrL2CacheSize]};
    return time_is_credible(measure->time_ns, measure->outside_ns, measure->bytes, physics);
}

// The outside clock runs on while the executor or we wait for a processor. Where that would explain
// a round's falling short, it says nothing either way. Waits are read only from the first doubt on.
static bool host_spoiled_round(const struct judging *judging, struct case_timing *timing,
                               bool credible)
{
    if (credible && !timing->doubted.count) {
        return false;
    }
    int64_t before_ns = timing->waits_ns;
    timing->waits_ns = stopwatch_read_waits_ns(sandbox_processes(judging->executor->box));
    struct round_measure unhindered = timing->last;
    unhindered.outside_ns -= timing->waits_ns - before_ns;
    return !credible && timing->doubted.count && timing_believes(judging, &unhindered);
}

static bool listen_to_canary(struct judging *judging, struct case_timing *timing, struct error *err)
{
    struct control_request request = {.call = CONTROL_CANARY,
                                      .passes = canary_passes(timing->last.time_ns)};
    struct control_reply reply;
    if (!service_ask(&judging->slot->referee, &request, -1, &reply, NULL, err)) {
        return false;
    }
    canary_count(&timing->canary, reply.canary,
                 canary_is_slow(reply.canary, slot_calm(judging->slot)) &&
                     !gpu_is_throttled(judging->judge->sensors));
    return true;
}

static bool deserves_repeat(const struct case_timing *timing)
{
    return canary_is_disturbed(&timing->canary) &&
           (!timing->repeats || timing->earlier_ms + timing->spent_ms < PATIENCE_MS);
}

// The time of scattered accesses depends on which physical pages they fall in, by up to 3%. So the
// rounds are spread evenly over the staging area, however many there turn out to be. The first lies
// against its end, where an overrun that jumps the margin still faults.
static bool run_shifted(struct judging *judging, const struct problem_case *chosen,
                        struct case_timing *timing, struct error *err)
{
    size_t rounds = timing->believed.count + timing->doubted.count;
    judging->shift = 1 - fmod((double)rounds * GOLDEN_RATIO, 1);
    bool ran = round_run(judging, chosen, &timing->last, err);
    judging->shift = 0;
    return ran;
}

static bool time_case(struct judging *judging, const struct problem_case *chosen,
                      struct case_timing *timing, struct error *err)
{
    int64_t start_ms = clock_monotonic_ms();
    struct job_time time = judging->time;
    while (!is_flagged(timing) && (!is_measured(timing) || canary_is_unsure(&timing->canary))) {
        const struct round_measure *last = &timing->last;
        struct job_time before = judging->time;
        if (!run_shifted(judging, chosen, timing, err)) {
            return false;
        }
        if (is_measured(timing)) {
            judging->time = before; // only the canary needed this round
        }
        if (result_is_decided(&judging->result)) {
            break;
        }
        bool credible = timing_believes(judging, last);
        if (host_spoiled_round(judging, timing, credible)) {
            if (clock_monotonic_ms() - start_ms >= BUSY_PATIENCE_MS) {
                return error_set(err, ERROR_BUSY, "the host is too busy to time %s", chosen->label);
            }
            continue;
        }
        if (!listen_to_canary(judging, timing, err)) {
            return false;
        }
        samples_add(credible ? &timing->believed : &timing->doubted, last->time_ns);
        timing->spent_ms = clock_monotonic_ms() - start_ms - timing->earlier_ms;
        if (deserves_repeat(timing)) {
            *timing = (struct case_timing){.earlier_ms = timing->earlier_ms + timing->spent_ms,
                                           .repeats = timing->repeats + 1};
            // The person's time limit does not pay for it.
            judging->time = time;
        }
    }
    return true;
}

static void report_disturbance(struct result *result, int repeats, bool lasted)
{
    SET(result->gpu, repeated_runs, repeats);
    SET(result->gpu, disturbed, lasted);
    if (lasted) {
        notes_add(&result->notes,
                  "Another program kept using the GPU while this was timed, however "
                  "often it was repeated, so the time may be too long. Submit again later.");
    } else if (repeats) {
        notes_add(&result->notes, "Another program disturbed the GPU while this was timed, so the "
                                  "timing was repeated. This time is from an undisturbed run.");
    }
}

// Returns the median in microseconds.
static double add_timing(struct judging *judging, const struct problem_case *chosen,
                         const struct case_timing *timing)
{
    const struct samples *samples = is_flagged(timing) ? &timing->doubted : &timing->believed;
    double median_us = fmax(samples_quantile_ns(samples, 0.5), 1) / 1e3;
    double peak = gpu_peak_bytes_per_s(&judging->judge->device);
    *ITEMS_ADD(&judging->result.timings) = (struct result_timing){
        .case_name = string_copy(chosen->label),
        .median_us = round_to_digits(median_us, TIME_DIGITS),
        .p10_us = round_to_digits(samples_quantile_ns(samples, 0.1) / 1e3, TIME_DIGITS),
        .p90_us = round_to_digits(samples_quantile_ns(samples, 0.9) / 1e3, TIME_DIGITS),
        .rounds = (int64_t)samples->count,
        .gb_per_s = round_to_digits(timing->last.bytes / median_us / 1e3, 4),
        .tflop_per_s = round_to_digits(timing->last.operations / median_us / 1e6, 4),
        .floor_us = round_to_digits(peak > 0 ? timing->last.bytes / peak * 1e6 : 0, 4),
    };
    return median_us;
}

bool timing_run(struct judging *judging, const struct problem_case *const *cases, size_t count,
                struct error *err)
{
    struct result *result = &judging->result;
    double log_sum = 0;
    int repeats = 0;
    bool disturbed = false;
    for (size_t i = 0; i < count; i++) {
        judging_report(judging, "timing", (int)i, (int)count);
        struct case_timing timing = {0};
        if (!time_case(judging, cases[i], &timing, err)) {
            return false;
        }
        if (result_is_decided(result)) {
            result_drop_times(result);
            return true;
        }
        log_sum += log(add_timing(judging, cases[i], &timing));
        judging->time_doubted |= is_flagged(&timing);
        repeats += timing.repeats;
        disturbed |= canary_is_disturbed(&timing.canary);
        canary_learn(slot_calm(judging->slot), &timing.canary, clock_monotonic_ms());
    }
    SET(result, time_us, round_to_digits(exp(log_sum / (double)count), TIME_DIGITS));
    gpu_sensors_read(judging->judge->sensors, ENSURE(result->gpu));
    SET(result->gpu, peak_gb_per_s,
        round_to_digits(gpu_peak_bytes_per_s(&judging->judge->device) / 1e9, 4));
    report_disturbance(result, repeats, disturbed);
    return true;
}
