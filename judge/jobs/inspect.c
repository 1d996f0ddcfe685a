// JOB_INSPECT: checks one case, times it on a GPU, traces further rounds of it, and then asks the
// compiler about the kernels. What can be said without a run is said whatever the run's verdict.
#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "judge/explain/inspection/advice.h"
#include "judge/explain/inspection/kernels.h"
#include "judge/explain/inspection/roofline.h"
#include "judge/jobs/jobs.h"
#include "judge/jobs/peaks.h"
#include "judge/round/round.h"
#include "judge/round/timing.h"

// The timeline is the middle one by its time.
#define TRACED_ROUNDS 5
#define TRACING_BUDGET_MS 1000
#define EMULATED_COST (EMULATOR_BUDGET / 4)

struct traced_round {
    struct trace trace;
    struct round_measure measure; // zeros for an untimed one
};

struct inspection {
    struct problem_case chosen;
    struct traced_round rounds[TRACED_ROUNDS];
    const struct traced_round *shown;
    struct listing listing;
    cJSON *json; // the result's
    cJSON *missing;
};

static void choose_case(struct judging *judging, struct problem_case *chosen)
{
    const struct job *job = judging->job;
    if (job->sizes) {
        job_choose_own_sizes(judging, chosen);
    } else {
        *chosen = problem_case_within(job->problem,
                                      judging->judge->device.emulated ? EMULATED_COST : INFINITY);
    }
}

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

static bool time_and_trace(struct judging *judging, struct inspection *inspection, bool *credible,
                           struct error *err)
{
    struct result *result = &judging->result;
    const struct problem_case *chosen = &inspection->chosen;
    if (!timing_run(judging, &chosen, 1, credible, err)) {
        return false;
    }
    int64_t deadline_ms = clock_monotonic_ms() + TRACING_BUDGET_MS;
    for (int count = 0; count < TRACED_ROUNDS && !result_is_decided(result) &&
                        (count == 0 || clock_monotonic_ms() < deadline_ms);) {
        if (!trace_round(judging, chosen, true, &inspection->rounds[count++], err)) {
            return false;
        }
        inspection->shown = middle_round(inspection->rounds, count);
    }
    if (result_is_decided(result)) {
        cJSON_DeleteItemFromObjectCaseSensitive(result->members, "time_us");
        cJSON_DeleteItemFromObjectCaseSensitive(result->members, "timings");
        inspection->rounds[0].trace.span_count = 0;
        inspection->shown = inspection->rounds;
    }
    return true;
}

static bool run_case(struct judging *judging, struct inspection *inspection, struct error *err)
{
    struct result *result = &judging->result;
    const struct problem_case *chosen = &inspection->chosen;
    int64_t start_ms = clock_monotonic_ms();
    judging_report(judging, "checking", 0, 1);
    if (!trace_round(judging, chosen, false, inspection->rounds, err)) {
        return false;
    }
    start_ms = judging_end_stage(judging, "check", start_ms);
    bool credible = true;
    if (!result_is_decided(result) && !judging->judge->device.emulated) {
        if (!time_and_trace(judging, inspection, &credible, err)) {
            return false;
        }
        judging_end_stage(judging, "time", start_ms);
    }
    if (!result_is_decided(result)) {
        job_accept_case(judging, chosen, credible);
    }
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
        json_append_format(inspection->missing,
                           "There are no registers, PTX or SASS, because listing the code passed "
                           "the compiler's limits. Unroll less, or instantiate fewer templates.");
    } else if (listing->count && !listing->has_sass) {
        json_append_format(inspection->missing,
                           "There is no SASS, because the judge's CUDA toolkit has no nvdisasm. "
                           "Its operator can add it (cuda-nvdisasm) beside nvcc.");
    }
    AUTO_FREE char *architecture = string_format("sm_%s", build.architecture);
    cJSON_AddStringToObject(inspection->json, "architecture", architecture);
    cJSON_AddItemToObject(
        inspection->json, "kernels",
        kernels_describe(listing, &inspection->shown->trace, &judging->judge->device));
    return true;
}

static bool uses_tensor_cores(const cJSON *kernels)
{
    bool uses = false;
    const cJSON *kernel = NULL;
    cJSON_ArrayForEach (kernel, kernels) {
        uses |= json_bool_or(kernel, "tensor_cores", false);
    }
    return uses;
}

static void describe_times(struct judging *judging, struct inspection *inspection,
                           const struct peaks *peaks)
{
    const struct traced_round *round = inspection->shown;
    struct achievement achieved = {round->measure.bytes, round->measure.operations,
                                   json_number_or(judging->result.members, "time_us", 0),
                                   uses_tensor_cores(json_member(inspection->json, "kernels"))};
    cJSON_AddItemToObject(inspection->json, "timeline",
                          trace_timeline(&round->trace, round->measure.time_ns));
    cJSON_AddItemToObject(inspection->json, "roofline",
                          roofline_describe(judging->job->problem, achieved, peaks));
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
    inspection->json = result_object(result, "inspection");
    inspection->missing = cJSON_AddArrayToObject(inspection->json, "missing");
    cJSON_AddStringToObject(inspection->json, "case", inspection->chosen.label);
    if (!describe_kernels(judging, inspection, err)) {
        return false;
    }
    if (device->emulated) {
        json_append_format(inspection->missing,
                           "The timeline and the roofline need a GPU, and this judge has none. "
                           "Registers, occupancy and code are those of an H100.");
    } else {
        json_add_integer(inspection->json, "multiprocessors",
                         device->attributes[cudaDevAttrMultiProcessorCount]);
    }
    if (result_is_decided(result)) {
        json_append_format(inspection->missing, "%s",
                           inspection->shown->trace.kernel_count
                               ? "Only a right answer is timed."
                               : "The run did not finish, so these are all the file's kernels, "
                                 "without their launches or occupancy.");
    } else if (!device->emulated) {
        describe_times(judging, inspection, &peaks);
    }
    cJSON_AddItemToObject(result->members, "advice", inspection_advice(inspection->json));
    return true;
}

bool job_inspect_solution(struct judging *judging, struct error *err)
{
    struct result *result = &judging->result;
    AUTO_FREE struct inspection *inspection = memory_new(1, sizeof *inspection);
    const struct problem_case *chosen = &inspection->chosen;
    inspection->shown = inspection->rounds;
    choose_case(judging, &inspection->chosen);
    if (result_is_decided(result)) {
        return true;
    }
    if (!job_set_up(judging, &chosen, 1, err) ||
        (!result_is_decided(result) && !run_case(judging, inspection, err))) {
        return false;
    }
    return result->verdict == VERDICT_COMPILE_ERROR || result->verdict == VERDICT_CANCELLED ||
           describe(judging, inspection, err);
}
