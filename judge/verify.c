#include "judge/verify.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "judge/steps/forgeries.h"

#define MOST_TOLERANCE_USED 0.25
// Shorter work is mostly launch overhead. The figure is for an H100, and less on a faster GPU.
#define LEAST_RANKED_US 50
#define H100_GB_PER_S 3352

#define OF_SOLUTION(member, type)                                                                  \
    #member, type, SHAPE_ONE, .offset = offsetof(struct verified_solution, member)
static const struct field solution_fields[] = {
    {OF_SOLUTION(name, FIELD_TEXT)},
    {OF_SOLUTION(verdict, FIELD_ENUM), .names = verdict_names, .name_count = VERDICT_COUNT},
    {OF_SOLUTION(tolerance_used, FIELD_NUMBER), .optional = true,
     .flag_offset = offsetof(struct verified_solution, has_tolerance_used)},
    {OF_SOLUTION(time_us, FIELD_NUMBER), .optional = true},
    {OF_SOLUTION(gb_per_s, FIELD_NUMBER), .optional = true},
};
static const struct record_type solution_type =
    RECORD_TYPE(struct verified_solution, solution_fields);

#define OF_REPORT(member, type, shape)                                                             \
    #member, type, shape, .offset = offsetof(struct verification, member)
static const struct field verification_fields[] = {
    {OF_REPORT(problem, FIELD_TEXT, SHAPE_ONE)},
    {OF_REPORT(solutions, FIELD_RECORD, SHAPE_LIST), .record = &solution_type},
    {OF_REPORT(findings, FIELD_TEXT, SHAPE_LIST)},
    {OF_REPORT(passed, FIELD_BOOL, SHAPE_ONE)},
    {OF_REPORT(seconds, FIELD_NUMBER, SHAPE_ONE)},
};
const struct record_type verification_type = RECORD_TYPE(struct verification, verification_fields);

struct verifier {
    struct slot *slot;
    const struct problem *problem;
    const struct verify_settings *settings;
    struct verification report;
    bool cancelled;
};

// Judges the job, and lists it in the report. The caller owns the result.
static struct result judge_file(struct verifier *verifier, const char *name, struct job job)
{
    job.problem = verifier->problem;
    job.seed = verifier->settings->seed;
    job.bundled = true;
    struct result result = slot_run(verifier->slot, &job, verifier->settings->observer);
    verifier->cancelled |= result.verdict == VERDICT_CANCELLED;
    *ITEMS_ADD(&verifier->report.solutions) = (struct verified_solution){
        .name = string_copy(name),
        .verdict = result.verdict,
        .tolerance_used = result.tolerance_used,
        .has_tolerance_used = result.has_tolerance_used,
        .time_us = result.time_us,
        .gb_per_s = result.timings.count ? result.timings.items->gb_per_s : 0};
    return result;
}

static void check_right_solution(const char *name, const struct result *result,
                                 struct text_list *findings)
{
    if (result->tolerance_used > MOST_TOLERANCE_USED) {
        text_list_add(findings, "%s uses %.0f%% of the tolerance, and may use %.0f%%", name,
                      100 * result->tolerance_used, 100 * MOST_TOLERANCE_USED);
    }
    if (!result->ranked) {
        text_list_add(
            findings,
            "%s has a flagged time: \"bytes\" is no lower bound, or the GPU is in other use", name);
    }
    FOR_ITEMS (timing, &result->timings) {
        if (timing->median_us <
            LEAST_RANKED_US * fmin(1, H100_GB_PER_S / result->gpu->peak_gb_per_s)) {
            text_list_add(findings, "%s takes only %g µs with %s; rank a larger size", name,
                          timing->median_us, timing->case_name);
        }
    }
}

static void check_solution(struct verifier *verifier, const struct problem_solution *solution)
{
    struct verification *report = &verifier->report;
    AUTO_BUFFER struct buffer source = {0};
    struct error err;
    if (!file_read(solution->path, &source, &err)) {
        text_list_add(&report->findings, "%s", err.message);
        return;
    }
    struct job job = {.source = buffer_text(&source), .source_bytes = source.bytes};
    // A wrong solution must fail as a submission would: in one pass.
    job.extra_passes = solution->verdict == VERDICT_ACCEPTED ? verifier->settings->passes - 1 : 0;
    // The emulator's large case takes seconds, so one right solution stands for the others there.
    job.skips_cost = solution->verdict == VERDICT_ACCEPTED && strcmp(solution->name, "plain") != 0;
    AUTO_RESULT struct result result = judge_file(verifier, solution->name, job);
    if (result.verdict != solution->verdict) {
        text_list_add(&report->findings, "%s should get %s, and got %s: %s", solution->name,
                      verdict_name(solution->verdict), verdict_name(result.verdict),
                      result.message);
    } else if (solution->verdict == VERDICT_ACCEPTED) {
        check_right_solution(solution->name, &result, &report->findings);
    }
}

// A vendor's sums may use all of the tolerance, and its library may be missing.
static void check_baseline(struct verifier *verifier)
{
    struct verification *report = &verifier->report;
    struct job job = {
        .kind = JOB_BASELINE, .source = "", .extra_passes = verifier->settings->passes - 1};
    AUTO_RESULT struct result result = judge_file(verifier, "baseline", job);
    if (result.verdict != VERDICT_ACCEPTED && result.verdict != VERDICT_UNSUPPORTED) {
        text_list_add(&report->findings, "the baseline got %s: %s", verdict_name(result.verdict),
                      result.message);
    }
}

static void require_solution(const struct problem *problem, enum verdict verdict,
                             struct verification *report)
{
    for (size_t i = 0; i < problem->solution_count; i++) {
        if (problem->solutions[i].verdict == verdict) {
            return;
        }
    }
    text_list_add(&report->findings, "solutions/ has no NAME.%s.cu", verdict_name(verdict));
}

struct verification verify_problem(struct slot *slot, const struct problem *problem,
                                   const struct verify_settings *settings)
{
    int64_t start_ms = clock_monotonic_ms();
    struct verifier verifier = {slot, problem, settings,
                                .report.problem = string_copy(problem->slug)};
    struct verification *report = &verifier.report;
    require_solution(problem, VERDICT_ACCEPTED, report);
    require_solution(problem, VERDICT_WRONG_ANSWER, report);

    struct error err;
    if (forgeries_try(slot, problem, settings->seed, &report->findings, &err)) {
        for (size_t i = 0; i < problem->solution_count && !verifier.cancelled; i++) {
            check_solution(&verifier, &problem->solutions[i]);
        }
        if (problem->baseline && !slot->judge->device.emulated && !verifier.cancelled) {
            check_baseline(&verifier);
        }
    } else {
        text_list_add(&report->findings, "%s", err.message);
    }
    report->passed = !report->findings.count && !verifier.cancelled;
    report->seconds = round_to_digits((double)(clock_monotonic_ms() - start_ms) / 1000, 3);
    return *report;
}
