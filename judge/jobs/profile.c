// A `profile` job: one call of solve under Nsight Compute.
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/words.h"
#include "judge/jobs/tool_steps.h"
#include "judge/tools/importing.h"
#include "judge/wire/tool_launcher.h"
#include "protocol/attachment.h"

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

// What the profiler prints where no solution could be profiled, and the remedy.
static const struct {
    const char *sign;
    const char *remedy;
} refusals[] = {
    {"ERR_NVGPUCTRPERM",
     "The GPU's driver keeps its performance counters for administrators (ERR_NVGPUCTRPERM), and a "
     "judge's boxes never run as one. The operator can put `options nvidia "
     "NVreg_RestrictProfilingToAdminUsers=0` in a file under /etc/modprobe.d, and reboot."},
    {"driver resource was unavailable",
     "Another program, such as DCGM or a profiler, holds the GPU's performance counters. Try "
     "again; the operator can pause DCGM with `dcgmi profile --pause`."},
    {"Profiling is not supported on",
     "This Nsight Compute cannot profile this GPU. The operator can install a release that "
     "supports it; a virtual GPU must also have profiling turned on."},
    {"driver is not compatible",
     "This Nsight Compute does not work with the GPU's driver. The operator can install the "
     "release that came with the driver's version of CUDA."},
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

const char *profiling_explain_refusal(const char *printed)
{
    for (size_t i = 0; i < ARRAY_COUNT(refusals); i++) {
        if (strstr(printed, refusals[i].sign)) {
            return refusals[i].remedy;
        }
    }
    return NULL;
}

static void explain_silence(cJSON *profile, const struct tool *tool, struct watched *watched)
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
    tool_job_add_trouble(profile, tool->title, watched);
}

static void attach_report(struct result *result, cJSON *profile, const struct buffer *report)
{
    if (report->bytes > ATTACHMENT_MAX_BYTES) {
        notes_add(result->notes, "The report is too large to download. `warpjudge export` writes a "
                                 "program that you can profile yourself.");
        return;
    }
    json_add_integer(cJSON_AddObjectToObject(profile, "report"), "bytes", (int64_t)report->bytes);
    attachment_add(result->members, report);
}

static bool summarise(struct judging *judging, const struct tool *tool, struct watched *watched,
                      cJSON *profile, struct error *err)
{
    struct result *result = &judging->result;
    struct buffer pages[PAGE_COUNT] = {0};
    bool printed =
        !watched->report.bytes || watched->report.overflowed ||
        importing_print_pages(tool, &watched->report, judging->observer->cancel_fd, pages, err);
    cJSON *kernels = summary_of_kernels(pages);
    for (int page = 0; page < PAGE_COUNT; page++) {
        buffer_free(&pages[page]);
    }
    cJSON_AddItemToObject(profile, "kernels", kernels);
    cJSON_AddItemToObject(result->members, "advice", summary_advice(kernels));
    if (!kernels->child || watched->broken || watched->ending != VERDICT_ACCEPTED) {
        explain_silence(profile, tool, watched);
    }
    if (kernels->child) {
        attach_report(result, profile, &watched->report);
    }
    if (cJSON_GetArraySize(kernels) == SUMMARY_MAX_KERNELS) {
        notes_add(result->notes, "Any kernels that follow these were not profiled.");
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
    start_ms = judging_end_stage(judging, "tool", start_ms);
    const char *remedy = profiling_explain_refusal(buffer_text(&watched.text));
    if (watched.ending == VERDICT_CANCELLED) {
        return true;
    }
    if (remedy) {
        result_decide(&judging->result, VERDICT_UNSUPPORTED, "%s", remedy);
        return true;
    }
    cJSON *profile = result_object(&judging->result, "profile");
    cJSON_AddStringToObject(profile, "case", chosen->label);
    bool read = summarise(judging, tool, &watched, profile, err);
    judging_end_stage(judging, "read", start_ms);
    return read;
}

bool job_profile_solution(struct judging *judging, struct error *err)
{
    const struct job *job = judging->job;
    struct result *result = &judging->result;
    struct tool tool;
    struct problem_case chosen = problem_case_within(job->problem, INFINITY);
    tool_job_begin(judging, TOOL_PROFILER, &tool, &chosen);
    if (result_is_decided(result)) {
        return true;
    }
    if (!tool_job_judge(judging, &(const struct problem_case *){&chosen}, 1, err)) {
        return false;
    }
    if (result->verdict != VERDICT_ACCEPTED && result->verdict != VERDICT_WRONG_ANSWER) {
        return true;
    }
    if (!job->sizes && judging->time.used_ms > SLOW_CALL_MS) {
        chosen = problem_case_within(job->problem,
                                     chosen.cost * SLOW_CALL_MS / (double)judging->time.used_ms);
        notes_add(result->notes, "The profiler runs each kernel many times, so it was given a "
                                 "smaller case than the ranked one.");
    }
    return profile_case(judging, &tool, &chosen, err);
}
