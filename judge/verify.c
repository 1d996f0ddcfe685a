#include "judge/verify.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "judge/languages/languages.h"
#include "judge/slots/build.h"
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

#define OF_ANSWER(member, type)                                                                    \
    #member, type, SHAPE_ONE, .offset = offsetof(struct offered_answer, member)
static const struct field answer_fields[] = {
    {OF_ANSWER(example, FIELD_INTEGER)},
    {OF_ANSWER(case_name, FIELD_TEXT)},
    {OF_ANSWER(outputs, FIELD_JSON)},
};
static const struct record_type answer_type = RECORD_TYPE(struct offered_answer, answer_fields);

#define OF_SAVED(member, type)                                                                     \
    #member, type, SHAPE_ONE, .offset = offsetof(struct saved_case_check, member)
static const struct field saved_fields[] = {
    {OF_SAVED(name, FIELD_TEXT)},
    {OF_SAVED(case_name, FIELD_TEXT), .optional = true},
    {OF_SAVED(passed, FIELD_BOOL)},
    {OF_SAVED(tolerance_used, FIELD_NUMBER), .optional = true,
     .flag_offset = offsetof(struct saved_case_check, has_tolerance_used)},
};
static const struct record_type saved_type = RECORD_TYPE(struct saved_case_check, saved_fields);

#define OF_REPORT(member, type, shape)                                                             \
    #member, type, shape, .offset = offsetof(struct verification, member)
static const struct field verification_fields[] = {
    {OF_REPORT(problem, FIELD_TEXT, SHAPE_ONE)},
    {OF_REPORT(solutions, FIELD_RECORD, SHAPE_LIST), .record = &solution_type},
    {"saved_cases", FIELD_RECORD, SHAPE_LIST, offsetof(struct verification, known.saved),
     .record = &saved_type, .optional = true},
    {"answers", FIELD_RECORD, SHAPE_LIST, offsetof(struct verification, known.offered),
     .record = &answer_type, .optional = true},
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
    job.arrival = verifier->settings->arrival;
    job.bundled = !verifier->problem->untrusted;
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
        text_list_add(findings,
                      "%s uses %.0f%% of the tolerance, and may use %.0f%%. Make the output's "
                      "\"tolerance\" %.1f times as large, or the solution more accurate",
                      name, 100 * result->tolerance_used, 100 * MOST_TOLERANCE_USED,
                      ceil(10 * result->tolerance_used / MOST_TOLERANCE_USED) / 10);
    }
    if (!result->ranked) {
        text_list_add(
            findings,
            "%s has a flagged time: \"bytes\" is no lower bound, or the GPU is in other use", name);
    }
    FOR_ITEMS (timing, &result->timings) {
        if (timing->median_us <
            LEAST_RANKED_US * fmin(1, H100_GB_PER_S / result->gpu->peak_gb_per_s)) {
            text_list_add(findings, "%s takes only %g µs with %s. Put a larger size in \"ranked\"",
                          name, timing->median_us, timing->case_name);
        }
    }
}

static const char *remedy_for(enum verdict wanted, enum verdict given)
{
    if (given == VERDICT_ACCEPTED) {
        return "\nAdd one of \"cases\" or \"patterns\" that shows its mistake, or lower the "
               "output's "
               "\"tolerance\"";
    }
    return wanted == VERDICT_ACCEPTED && given == VERDICT_WRONG_ANSWER
               ? "\nMend the solution or reference.cu, or if that is only rounding, raise the "
                 "output's \"tolerance\""
               : "";
}

static void check_solution(struct verifier *verifier, const struct problem_solution *solution)
{
    struct verification *report = &verifier->report;
    AUTO_BUFFER struct buffer source = {0};
    struct error err;
    enum language language = language_of_path(solution->path);
    // A package must pass on a judge that has only CUDA.
    if (!languages_check(language, &err)) {
        return;
    }
    if (!file_read(solution->path, &source, &err)) {
        text_list_add(&report->findings, "%s", err.message);
        return;
    }
    struct job job = {
        .language = language, .source = buffer_text(&source), .source_bytes = source.bytes};
    // A wrong solution must fail as a submission would: in one pass.
    job.extra_passes = solution->verdict == VERDICT_ACCEPTED ? verifier->settings->passes - 1 : 0;
    // The emulator's large case takes seconds, so one right solution stands for the others there.
    job.skips_cost = solution->verdict == VERDICT_ACCEPTED && strcmp(solution->name, "plain") != 0;
    AUTO_RESULT struct result result = judge_file(verifier, solution->name, job);
    if (result.verdict != solution->verdict) {
        text_list_add(&report->findings, "%s should get %s, and got %s: %s%s", solution->name,
                      verdict_name(solution->verdict), verdict_name(result.verdict), result.message,
                      remedy_for(solution->verdict, result.verdict));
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

static void check_starter(struct verifier *verifier)
{
    const char *source = verifier->problem->starter;
    struct job job = {.source = source, .source_bytes = strlen(source)};
    AUTO_RESULT struct result result = judge_file(verifier, "starter", job);
    if (result.verdict == VERDICT_ACCEPTED) {
        text_list_add(&verifier->report.findings,
                      "starter.cu is accepted as it is. Leave something for people to write");
    } else if (result.verdict == VERDICT_COMPILE_ERROR || result.verdict == VERDICT_JUDGE_ERROR) {
        text_list_add(&verifier->report.findings, "starter.cu got %s: %s",
                      verdict_name(result.verdict), result.message);
    }
}

// The rules that take no solution.
static bool check_reference(struct verifier *verifier, struct error *err)
{
    struct slot *slot = verifier->slot;
    struct verification *report = &verifier->report;
    struct job job = {.problem = verifier->problem,
                      .seed = verifier->settings->seed,
                      .arrival = verifier->settings->arrival};
    AUTO_JUDGING struct judging judging = judging_new(slot, &job, NULL);
    AUTO_BUILD struct build reference = {0};
    build_start_reference(&reference, slot->judge, job.problem);
    bool checked = slot_ensure_referee(slot, err) && build_finish_own(&reference, err) &&
                   referee_load(slot, job.problem, &reference.compilation, err) &&
                   judging_take_turn(&judging, err) &&
                   known_answers_check(&judging, &report->known, &report->findings, err) &&
                   forgeries_try(&judging, &report->findings, err);
    if (!checked) {
        slot_drop_referee(slot);
    }
    judging_end_turn(&judging);
    return checked;
}

static void require_solution(const struct problem *problem, enum verdict verdict,
                             struct verification *report)
{
    for (size_t i = 0; i < problem->solution_count; i++) {
        if (problem->solutions[i].verdict == verdict &&
            language_of_path(problem->solutions[i].path) == LANGUAGE_CUDA) {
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
    if (!check_reference(&verifier, &err)) {
        text_list_add(&report->findings, "%s", err.message);
    } else if (!report->known.blocks_judging) {
        for (size_t i = 0; i < problem->solution_count && !verifier.cancelled; i++) {
            check_solution(&verifier, &problem->solutions[i]);
        }
        if (problem->baseline && !slot->judge->device.emulated && !verifier.cancelled) {
            check_baseline(&verifier);
        }
        if (problem->has_own_starter && !verifier.cancelled) {
            check_starter(&verifier);
        }
    }
    report->passed = !report->findings.count && !verifier.cancelled;
    report->seconds = round_to_digits((double)(clock_monotonic_ms() - start_ms) / 1000, 3);
    return *report;
}
