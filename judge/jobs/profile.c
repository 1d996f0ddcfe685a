// One call of solve under Nsight Compute.
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/words.h"
#include "judge/jobs/jobs.h"
#include "judge/round/round.h"
#include "judge/tools/importing.h"
#include "judge/tools/steps.h"
#include "judge/wire/tool_launcher.h"

// A call that takes longer than this with no tool is profiled on a smaller case.
#define SLOW_CALL_MS 30

static const char *const sections[] = {
    "SpeedOfLight",
    "SpeedOfLight_RooflineChart",
    "ComputeWorkloadAnalysis",
    "MemoryWorkloadAnalysis",
    "MemoryWorkloadAnalysis_Chart",
    "MemoryWorkloadAnalysis_Tables",
    "SchedulerStats",
    "WarpStateStats",
    "LaunchStats",
    "Occupancy",
    "SourceCounters",
};

static void list_options(struct words *options)
{
    words_add(options, "--clock-control", "none", "--import-source", "yes", "--source-folders", ".",
              "--export", LAUNCHER_REPORT_PATH);
    // The first launch of each kernel.
    words_add(options, "--kernel-name-base", "mangled", "--kernel-id", ":::1", "--launch-count");
    words_printf(options, "%d", SUMMARY_MAX_KERNELS);
    for (size_t i = 0; i < ARRAY_COUNT(sections); i++) {
        words_add(options, "--section", sections[i]);
    }
}

static void explain_silence(struct result_profile *profile, const struct tool *tool,
                            struct watched *watched)
{
    const char *complaint = strstr(buffer_text(&watched->text), "==ERROR== ");
    if (complaint && watched->ending != VERDICT_TIME_LIMIT) {
        complaint += strlen("==ERROR== ");
        error_format(&watched->trouble, ERROR_NONE, "%.*s", (int)strcspn(complaint, "\n"),
                     complaint);
    } else if (!watched->broken && watched->ending == VERDICT_ACCEPTED) {
        error_format(&watched->trouble, ERROR_NONE, "%s",
                     watched->report.bytes ? "its report cannot be read."
                                           : "it saw no kernel launched.");
    }
    profile->incomplete = tool_job_explain_trouble(tool->title, watched);
}

static void attach_report(struct result *result, struct result_profile *profile,
                          const struct buffer *report)
{
    if (report->bytes > RESULT_ATTACHMENT_MAX_BYTES) {
        notes_add(&result->notes,
                  "The report is too large to download. `warpjudge export` writes a "
                  "program that you can profile yourself.");
        return;
    }
    ENSURE(profile->report)->bytes = (int64_t)report->bytes;
    result_attach(result, report);
}

static bool summarise(struct judging *judging, const struct tool *tool, struct watched *watched,
                      struct result_profile *profile, struct error *err)
{
    struct result *result = &judging->result;
    struct buffer pages[PAGE_COUNT] = {0};
    bool printed =
        !watched->report.bytes || watched->report.overflowed ||
        importing_print_pages(tool, &watched->report, judging->observer->cancel_fd, pages, err);
    profile->kernels = summary_of_kernels(pages);
    for (int page = 0; page < PAGE_COUNT; page++) {
        buffer_free(&pages[page]);
    }
    SET(result, advice, summary_advice(&profile->kernels));
    if (!profile->kernels.count || watched->broken || watched->ending != VERDICT_ACCEPTED) {
        explain_silence(profile, tool, watched);
    }
    if (profile->kernels.count) {
        attach_report(result, profile, &watched->report);
    }
    if (profile->kernels.count == SUMMARY_MAX_KERNELS) {
        notes_add(&result->notes, "Any kernels that follow these were not profiled.");
    }
    return printed;
}

static bool profile_case(struct judging *judging, const struct tool *tool,
                         const struct problem_case *chosen, struct error *err)
{
    int64_t start_ms = clock_monotonic_ms();
    AUTO_WORDS struct words options = {0};
    list_options(&options);
    struct watching watching = {.tool = tool,
                                .options = (const char *const *)options.items,
                                .cases = &chosen,
                                .case_count = 1};
    AUTO_WATCHED struct watched watched = {0};
    if (!watched_run(judging, &watching, &watched, err)) {
        return false;
    }
    judging_end_turn(judging);
    JUDGING_END_STAGE(judging, tool, start_ms);
    start_ms = clock_monotonic_ms();
    const char *remedy = profiling_explain_refusal(buffer_text(&watched.text));
    if (watched.ending == VERDICT_CANCELLED) {
        return true;
    }
    if (remedy) {
        result_decide(&judging->result, VERDICT_UNSUPPORTED, "%s", remedy);
        return true;
    }
    struct result_profile *profile = ENSURE(judging->result.profile);
    profile->case_name = string_copy(chosen->label);
    bool read = summarise(judging, tool, &watched, profile, err);
    JUDGING_END_STAGE(judging, read, start_ms);
    return read;
}

bool job_profile(struct judging *judging, struct error *err)
{
    const struct job *job = judging->job;
    struct result *result = &judging->result;
    struct tool tool;
    if (!tool_job_begin(judging, TOOL_PROFILER, &tool)) {
        return true;
    }
    AUTO_PLAN struct plan plan = {0};
    plan_one_case(judging, INFINITY, INFINITY, &plan);
    if (!tool_job_judge(judging, &plan, err)) {
        return false;
    }
    struct problem_case chosen = plan.single;
    if (result->verdict != VERDICT_ACCEPTED && result->verdict != VERDICT_WRONG_ANSWER) {
        return true;
    }
    if (!job->sizes && judging->time.used_ms > SLOW_CALL_MS) {
        chosen = problem_case_within(job->problem,
                                     chosen.cost * SLOW_CALL_MS / (double)judging->time.used_ms);
        notes_add(&result->notes, "The profiler runs each kernel many times, so it was given a "
                                  "smaller case than the ranked one.");
    }
    if (!result_is_decided(result) && !round_tune(judging, &chosen, err)) {
        return false;
    }
    // A config that failed has taken the executor with it, and decided the result.
    return (!judging->executor->helper && result->verdict != VERDICT_WRONG_ANSWER) ||
           profile_case(judging, &tool, &chosen, err);
}
