#include "judge/verify.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "judge/jobs/forgeries.h"

#define MOST_TOLERANCE_USED 0.25
// Shorter work is mostly launch overhead. The figure is for an H100, and less on a faster GPU.
#define LEAST_RANKED_US 50
#define H100_GB_PER_S 3352

// Returns the verdict.
static const char *add_summary(cJSON *solutions, const char *name, const cJSON *result)
{
    const char *verdict = json_string_or(result, "verdict", "");
    cJSON *summary = cJSON_CreateObject();
    cJSON_AddItemToArray(solutions, summary);
    cJSON_AddStringToObject(summary, "name", name);
    cJSON_AddStringToObject(summary, "verdict", verdict);
    cJSON_AddItemToObject(summary, "tolerance_used",
                          cJSON_Duplicate(json_member(result, "tolerance_used"), false));
    const cJSON *timings = json_member(result, "timings");
    if (timings) {
        cJSON_AddNumberToObject(summary, "time_us", json_number_or(result, "time_us", 0));
        cJSON_AddNumberToObject(summary, "gb_per_s", json_number_or(timings->child, "gb_per_s", 0));
    }
    return verdict;
}

static void check_right_solution(const char *name, const cJSON *result, cJSON *findings)
{
    double used = json_number_or(result, "tolerance_used", 0);
    if (used > MOST_TOLERANCE_USED) {
        json_append_format(findings, "%s uses %.0f%% of the tolerance, and may use %.0f%%", name,
                           100 * used, 100 * MOST_TOLERANCE_USED);
    }
    if (!json_bool_or(result, "ranked", false)) {
        json_append_format(
            findings,
            "%s has a flagged time: \"bytes\" is no lower bound, or the GPU is in other use", name);
    }
    const cJSON *timings = json_member(result, "timings");
    double peak = json_number_or(json_member(result, "gpu"), "peak_gb_per_s", H100_GB_PER_S);
    const cJSON *timing = NULL;
    cJSON_ArrayForEach (timing, timings) {
        double median_us = json_number_or(timing, "median_us", 0);
        if (median_us < LEAST_RANKED_US * fmin(1, H100_GB_PER_S / peak)) {
            json_append_format(findings, "%s takes only %g µs with %s; rank a larger size", name,
                               median_us, json_string_or(timing, "case", ""));
        }
    }
}

static void check_solution(struct judge *judge, struct job job,
                           const struct problem_solution *solution, cJSON *solutions,
                           cJSON *findings)
{
    AUTO_BUFFER struct buffer source = {0};
    struct error err;
    if (!file_read(solution->path, &source, &err)) {
        json_append_format(findings, "%s", err.message);
        return;
    }
    job.source = buffer_text(&source);
    job.source_bytes = source.bytes;
    // A wrong solution must fail as a submission would: in one pass.
    job.extra_passes = solution->verdict == VERDICT_ACCEPTED ? job.extra_passes : 0;
    AUTO_JSON cJSON *result = judge_run(judge, &job, NULL);
    const char *verdict = add_summary(solutions, solution->name, result);
    if (strcmp(verdict, verdict_name(solution->verdict)) != 0) {
        json_append_format(findings, "%s should get %s, and got %s: %s", solution->name,
                           verdict_name(solution->verdict), verdict,
                           json_string_or(result, "message", ""));
    } else if (solution->verdict == VERDICT_ACCEPTED) {
        check_right_solution(solution->name, result, findings);
    }
}

// A vendor's sums may use all of the tolerance, and its library may be missing.
static void check_baseline(struct judge *judge, struct job job, cJSON *solutions, cJSON *findings)
{
    job.kind = JOB_BASELINE;
    job.source = "";
    AUTO_JSON cJSON *result = judge_run(judge, &job, NULL);
    const char *verdict = add_summary(solutions, "baseline", result);
    if (strcmp(verdict, "accepted") != 0 && strcmp(verdict, "unsupported") != 0) {
        json_append_format(findings, "the baseline got %s: %s", verdict,
                           json_string_or(result, "message", ""));
    }
}

static void require_solution(const struct problem *problem, enum verdict verdict, cJSON *findings)
{
    for (size_t i = 0; i < problem->solution_count; i++) {
        if (problem->solutions[i].verdict == verdict) {
            return;
        }
    }
    json_append_format(findings, "solutions/ has no NAME.%s.cu", verdict_name(verdict));
}

cJSON *verify_problem(struct judge *judge, const struct problem *problem,
                      const struct verify_settings *settings)
{
    int64_t start_ms = clock_monotonic_ms();
    cJSON *report = cJSON_CreateObject();
    cJSON_AddStringToObject(report, "problem", problem->slug);
    cJSON *solutions = cJSON_AddArrayToObject(report, "solutions");
    cJSON *findings = cJSON_AddArrayToObject(report, "findings");
    require_solution(problem, VERDICT_ACCEPTED, findings);
    require_solution(problem, VERDICT_WRONG_ANSWER, findings);

    struct error err;
    if (forgeries_try(judge->first_slot, problem, settings->seed, findings, &err)) {
        struct job job = {.problem = problem,
                          .extra_passes = settings->passes - 1,
                          .seed = settings->seed,
                          .bundled = true};
        for (size_t i = 0; i < problem->solution_count; i++) {
            check_solution(judge, job, &problem->solutions[i], solutions, findings);
        }
        if (problem->baseline && !judge->device.emulated) {
            check_baseline(judge, job, solutions, findings);
        }
    } else {
        json_append_format(findings, "%s", err.message);
    }
    cJSON_AddBoolToObject(report, "passed", !findings->child);
    json_add_rounded(report, "seconds", (double)(clock_monotonic_ms() - start_ms) / 1000, 3);
    return report;
}
