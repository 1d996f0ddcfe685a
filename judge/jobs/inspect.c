// Checks one case, times it on a GPU, traces further rounds of it, and then asks the
// compiler about the kernels. What can be said without a run is said whatever the run's verdict.
#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "judge/explain/inspection/advice.h"
#include "judge/explain/inspection/kernels.h"
#include "judge/explain/inspection/roofline.h"
#include "judge/jobs/jobs.h"
#include "judge/round/round.h"
#include "judge/round/timing.h"
#include "judge/steps/peaks.h"
#include "judge/steps/steps.h"

// The timeline is the middle one by its time.
#define TRACED_ROUNDS 5
#define TRACING_BUDGET_MS 1000
#define EMULATED_COST (EMULATOR_BUDGET / 4)

struct traced_round {
    struct trace trace;
    struct round_measure measure; // zeros for an untimed one
};

struct inspection {
    const struct plan *plan;
    struct traced_round rounds[TRACED_ROUNDS];
    const struct traced_round *middle;
    struct listing listing;
};

static bool trace_round(struct judging *judging, const struct problem_case *chosen, bool timed,
                        struct traced_round *round, struct error *err)
{
    judging->traced = true;
    bool ran = round_run(judging, chosen, timed ? &round->measure : NULL, err);
    judging->traced = false;
    // A call that ended badly took the executor with it.
    if (!ran || !judging->executor->helper) {
        return ran;
    }
    if (!service_fetch(judging->executor, CONTROL_TRACE, &round->trace, sizeof round->trace, err)) {
        return false;
    }
    trace_tidy(&round->trace, round->measure.time_ns);
    return true;
}

static const struct traced_round *middle_round(const struct traced_round *rounds, int count)
{
    for (int i = 0;; i++) {
        int shorter = 0;
        for (int other = 0; other < count; other++) {
            int64_t ns = rounds[other].measure.time_ns;
            shorter +=
                ns < rounds[i].measure.time_ns || (ns == rounds[i].measure.time_ns && other < i);
        }
        if (shorter == (count - 1) / 2) {
            return &rounds[i];
        }
    }
}

static bool time_and_trace(struct judging *judging, struct inspection *inspection,
                           struct error *err)
{
    struct result *result = &judging->result;
    const struct problem_case *chosen = &inspection->plan->single;
    if (!timing_run(judging, &chosen, 1, err)) {
        return false;
    }
    int64_t deadline_ms = clock_monotonic_ms() + TRACING_BUDGET_MS;
    for (int count = 0; count < TRACED_ROUNDS && !result_is_decided(result) &&
                        (count == 0 || clock_monotonic_ms() < deadline_ms);) {
        if (!trace_round(judging, chosen, true, &inspection->rounds[count++], err)) {
            return false;
        }
        inspection->middle = middle_round(inspection->rounds, count);
    }
    if (result_is_decided(result)) {
        result_drop_times(result);
        inspection->rounds[0].trace.span_count = 0;
        inspection->middle = inspection->rounds;
    }
    return true;
}

static bool run_case(struct judging *judging, struct inspection *inspection, struct error *err)
{
    struct result *result = &judging->result;
    const struct problem_case *chosen = &inspection->plan->single;
    int64_t start_ms = clock_monotonic_ms();
    judging_report(judging, "checking", 0, 1);
    if (!trace_round(judging, chosen, false, inspection->rounds, err)) {
        return false;
    }
    JUDGING_END_STAGE(judging, check, start_ms);
    start_ms = clock_monotonic_ms();
    if (!result_is_decided(result) && !judging->judge->device.emulated) {
        if (!time_and_trace(judging, inspection, err)) {
            return false;
        }
        JUDGING_END_STAGE(judging, time, start_ms);
    }
    steps_accept(judging, inspection->plan);
    return true;
}

static int count_lines(const struct job *job)
{
    int lines = 1;
    for (size_t i = 0; i < job->source_bytes; i++) {
        lines += job->source[i] == '\n' || job->source[i] == '\r';
    }
    return lines;
}

static bool describe_kernels(struct judging *judging, struct inspection *inspection,
                             struct error *err)
{
    struct result_inspection *shown = judging->result.inspection;
    AUTO_BUILD struct build build = {0};
    build_start_listing(&build, judging);
    if (!build_wait(&build, err)) {
        return false;
    }
    struct listing *listing = &inspection->listing;
    listing->file_name = build.request.file_name;
    listing->source_lines = count_lines(judging->job);
    listing_parse(&build.compilation.device_code, listing);
    if (build.compilation.outcome == COMPILE_CANCELLED) {
        result_decide(&judging->result, VERDICT_CANCELLED, "Cancelled.");
    } else if (build.compilation.outcome != COMPILE_DONE) {
        text_list_add(&shown->missing,
                      "There are no registers, PTX or SASS, because listing the code passed "
                      "the compiler's limits. Unroll less, or instantiate fewer templates.");
    } else if (listing->count && !listing->has_sass) {
        text_list_add(&shown->missing,
                      "There is no SASS, because the judge's CUDA toolkit has no nvdisasm. "
                      "Its operator can add it (cuda-nvdisasm) beside nvcc.");
    }
    shown->architecture = string_format("sm_%s", build.architecture);
    shown->kernels = kernels_describe(listing, &inspection->middle->trace, &judging->judge->device);
    return true;
}

static void describe_times(struct judging *judging, const struct traced_round *round,
                           const struct peaks *peaks)
{
    struct result_inspection *shown = judging->result.inspection;
    struct achievement achieved = {round->measure.bytes, round->measure.operations,
                                   judging->result.time_us, false};
    FOR_ITEMS (kernel, &shown->kernels) {
        achieved.on_tensor_cores |= kernel->tensor_cores;
    }
    *ENSURE(shown->timeline) = trace_timeline(&round->trace, round->measure.time_ns);
    *ENSURE(shown->roofline) = roofline_describe(judging->job->problem, achieved, peaks);
}

static bool describe(struct judging *judging, struct inspection *inspection, struct error *err)
{
    struct result *result = &judging->result;
    const struct device_info *device = &judging->judge->device;
    struct peaks peaks;
    if (!device->emulated && !result_is_decided(result) && !peaks_find(judging, &peaks, err)) {
        return false;
    }
    judging_end_turn(judging);
    struct result_inspection *shown = ENSURE(result->inspection);
    shown->case_name = string_copy(inspection->plan->single.label);
    if (!describe_kernels(judging, inspection, err)) {
        return false;
    }
    if (device->emulated) {
        text_list_add(&shown->missing,
                      "The timeline and the roofline need a GPU, and this judge has none. "
                      "Registers, occupancy and code are those of an H100.");
    } else {
        SET(shown, multiprocessors, device->attributes[cudaDevAttrMultiProcessorCount]);
    }
    if (result_is_decided(result)) {
        text_list_add(&shown->missing, "%s",
                      inspection->middle->trace.kernel_count
                          ? "Only a right answer is timed."
                          : "The run did not finish, so these are all the file's kernels, "
                            "without their launches or occupancy.");
    } else if (!device->emulated) {
        describe_times(judging, inspection->middle, &peaks);
    }
    SET(result, advice, inspection_advice(shown));
    return true;
}

bool job_inspect(struct judging *judging, struct error *err)
{
    struct result *result = &judging->result;
    AUTO_PLAN struct plan plan = {0};
    AUTO_FREE struct inspection *inspection = memory_new(1, sizeof *inspection);
    inspection->plan = &plan;
    inspection->middle = inspection->rounds;
    plan_one_case(judging, judging->judge->device.emulated ? EMULATED_COST : INFINITY,
                  EMULATOR_BUDGET, &plan);
    if (result_is_decided(result)) {
        return true;
    }
    if (!steps_set_up(judging, &plan, err) ||
        (!result_is_decided(result) && !run_case(judging, inspection, err))) {
        return false;
    }
    return result->verdict == VERDICT_COMPILE_ERROR || result->verdict == VERDICT_CANCELLED ||
           describe(judging, inspection, err);
}
