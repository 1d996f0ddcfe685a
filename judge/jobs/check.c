// A `check` job: the problem's cases under compute-sanitizer's memcheck, and then its racecheck.
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/words.h"
#include "judge/explain/analysis/findings.h"
#include "judge/explain/sanitizer/log.h"
#include "judge/jobs/tool_steps.h"

#define MOST_OPTIONS 6

struct pass {
    const char *name;
    const char *options[MOST_OPTIONS + 1];
    double most_cost; // of a case that is ours to choose
    int64_t soft_limit_ms;
    bool separate;
};

// The padding keeps an overrun from landing in the next allocation.
static const struct pass memcheck = {
    "memcheck", {"--padding", "65536", "--print-limit", "2000"}, 2e9, 4000, true};
static const struct pass racecheck = {"racecheck", {"--print-limit", "2000"}, 3e6, 4000, false};
// The summary of races names no threads. This prints every byte of every race, and does.
static const struct pass hazards = {
    "racecheck", {"--racecheck-report", "hazard", "--print-limit", "8000"}, 3e6, 1000, false};

struct checker {
    struct judging *judging;
    struct tool tool;
    const struct problem_case **cases; // those that were judged; only the last may have failed
    size_t count;
};

// memcheck also takes the case that failed, whatever it costs: that is the one to explain.
static size_t choose_cases(const struct checker *checker, const struct pass *pass,
                           const struct problem_case **chosen)
{
    bool failed = result_is_decided(&checker->judging->result);
    size_t count = 0;
    for (size_t i = 0; i < checker->count; i++) {
        if (i == 0 || checker->cases[i]->cost <= pass->most_cost ||
            (failed && pass->separate && i == checker->count - 1)) {
            chosen[count++] = checker->cases[i];
        }
    }
    return count;
}

static bool run_pass(const struct checker *checker, const struct pass *pass,
                     struct watched *watched, struct sanitizer_log *log, struct error *err)
{
    AUTO_WORDS struct words options = {0};
    // The executor's own calls of the driver are no concern of the submission's.
    words_add(&options, "--tool", pass->name, "--show-backtrace", "device", "--report-api-errors",
              "no", "--check-exit-code", "no");
    words_add_list(&options, pass->options);
    AUTO_FREE const struct problem_case **cases =
        memory_new(checker->count, sizeof(struct problem_case *));
    struct watching watching = {.tool = &checker->tool,
                                .options = (const char *const *)options.items,
                                .cases = cases,
                                .case_count = choose_cases(checker, pass, cases),
                                .soft_limit_ms = pass->soft_limit_ms,
                                .separate = pass->separate};
    if (!watched_run(checker->judging, &watching, watched, err)) {
        return false;
    }
    sanitizer_log_read(log, buffer_text(&watched->text));
    return true;
}

static void add_findings(cJSON *findings, const struct sanitizer_log *log,
                         const struct round *round)
{
    struct named_array arrays[PROBLEM_MAX_ARGUMENTS + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; round->problem && i < round->problem->argument_count; i++) {
        const struct argument *argument = &round->problem->arguments[i];
        if (argument_is_array(argument)) {
            arrays[count++] = (struct named_array){argument->name, round->places[i].staged,
                                                   round->instance.arguments[i].elements,
                                                   element_describe(argument->type)->bytes};
        }
    }
    for (size_t i = 0; i < log->count; i++) {
        cJSON_AddItemToArray(findings, finding_describe(&log->findings[i], arrays));
    }
}

static void add_pass(cJSON *check, const struct pass *pass, struct watched *watched,
                     const struct sanitizer_log *log)
{
    cJSON *about = json_append_object(json_member(check, "tools"));
    cJSON_AddStringToObject(about, "name", pass->name);
    bool stopped = watched->ending != VERDICT_ACCEPTED;
    json_add_integer(about, "cases", (int64_t)watched->cases_finished + stopped);
    json_add_integer(about, "findings", (int64_t)log->count);
    if (watched->last.chosen) {
        cJSON_AddStringToObject(about, "last_case", watched->last.chosen->label);
    }
    if (log->trouble[0] && watched->ending != VERDICT_TIME_LIMIT) {
        error_format(&watched->trouble, ERROR_NONE, "%s", log->trouble);
    }
    // memcheck ends a kernel at its first error, which is no trouble.
    bool explained = pass->separate && log->count;
    if (!explained && (stopped || watched->broken || log->trouble[0])) {
        tool_job_add_trouble(about, pass->name, watched);
    }
    add_findings(json_member(check, "findings"), log, &watched->last);
}

static bool is_cancelled(const struct checker *checker)
{
    return checker->judging->result.verdict == VERDICT_CANCELLED;
}

static bool check_with(const struct checker *checker, const struct pass *pass, cJSON *check,
                       struct error *err)
{
    AUTO_WATCHED struct watched watched = {0};
    AUTO_WATCHED struct watched again = {0};
    AUTO_FREE struct sanitizer_log *log = memory_new(1, sizeof *log);
    if (!run_pass(checker, pass, &watched, log, err) ||
        (pass == &racecheck && log->count && !is_cancelled(checker) &&
         !run_pass(checker, &hazards, &again, log, err))) {
        return false;
    }
    add_pass(check, pass, &watched, log);
    return true;
}

static void add_advice(struct result *result, const cJSON *findings)
{
    cJSON *advice = result_array(result, "advice");
    for (const cJSON *finding = findings->child;
         finding && cJSON_GetArraySize(advice) < ADVICE_MOST; finding = finding->next) {
        cJSON *item = json_append_object(advice);
        cJSON_AddStringToObject(item, "kind", json_string_or(finding, "kind", ""));
        json_add_integer(item, "line", json_integer(finding, "line"));
        cJSON_AddStringToObject(item, "text", json_string_or(finding, "text", ""));
    }
}

static bool check_all(struct checker *checker, struct error *err)
{
    struct judging *judging = checker->judging;
    int64_t start_ms = clock_monotonic_ms();
    AUTO_JSON cJSON *check = cJSON_CreateObject();
    cJSON_AddArrayToObject(check, "tools");
    cJSON *findings = cJSON_AddArrayToObject(check, "findings");
    if (!check_with(checker, &memcheck, check, err)) {
        return false;
    }
    // A case that crashes would only crash racecheck too.
    checker->count -= judging->result.verdict == VERDICT_RUNTIME_ERROR;
    if (checker->count && !is_cancelled(checker) && !check_with(checker, &racecheck, check, err)) {
        return false;
    }
    judging_end_stage(judging, "tool", start_ms);
    if (!is_cancelled(checker)) {
        add_advice(&judging->result, findings);
        if (findings->child && !result_is_decided(&judging->result)) {
            buffer_puts(&judging->result.message, " But it may fail elsewhere: see the findings.");
        }
        cJSON_AddItemToObject(judging->result.members, "check", TAKE(check));
    }
    return true;
}

bool job_check_solution(struct judging *judging, struct error *err)
{
    const struct problem *problem = judging->job->problem;
    struct problem_case own;
    AUTO_FREE const struct problem_case **cases =
        memory_new(problem->case_count, sizeof(struct problem_case *));
    struct checker checker = {.judging = judging, .cases = cases};
    tool_job_begin(judging, TOOL_SANITIZER, &checker.tool, &own);
    if (result_is_decided(&judging->result)) {
        return true;
    }
    checker.count = judging->job->sizes ? 1 : problem->case_count;
    for (size_t i = 0; i < checker.count; i++) {
        cases[i] = judging->job->sizes ? &own : &problem->cases[i];
    }
    if (!tool_job_judge(judging, cases, checker.count, err)) {
        return false;
    }
    enum verdict verdict = judging->result.verdict;
    bool ran = json_member(judging->result.members, "cases") != NULL;
    if (!ran || (verdict != VERDICT_ACCEPTED && verdict != VERDICT_WRONG_ANSWER &&
                 verdict != VERDICT_RUNTIME_ERROR)) {
        return true;
    }
    checker.count = judging->cases_passed + (verdict != VERDICT_ACCEPTED);
    return check_all(&checker, err);
}
