// The problem's cases under compute-sanitizer's memcheck, and then its racecheck.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/words.h"
#include "judge/explain/advice.h"
#include "judge/explain/sanitizer/log.h"
#include "judge/jobs/jobs.h"
#include "judge/tools/steps.h"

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

static void add_findings(struct result_finding_list *findings, const struct sanitizer_log *log,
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
        *ITEMS_ADD(findings) = finding_describe(&log->findings[i], arrays);
    }
}

static void add_pass(struct result_check *check, const struct pass *pass, struct watched *watched,
                     const struct sanitizer_log *log)
{
    bool stopped = watched->ending != VERDICT_ACCEPTED;
    struct result_check_pass *about = ITEMS_ADD(&check->tools);
    *about = (struct result_check_pass){
        .name = string_copy(pass->name),
        .cases = (int64_t)watched->cases_finished + stopped,
        .findings = (int64_t)log->count,
        .last_case = watched->last.chosen ? string_copy(watched->last.chosen->label) : NULL};
    if (log->trouble[0] && watched->ending != VERDICT_TIME_LIMIT) {
        error_format(&watched->trouble, ERROR_NONE, "%s", log->trouble);
    }
    // memcheck ends a kernel at its first error, which is no trouble.
    bool explained = pass->separate && log->count;
    if (!explained && (stopped || watched->broken || log->trouble[0])) {
        about->incomplete = tool_job_explain_trouble(pass->name, watched);
    }
    add_findings(&check->findings, log, &watched->last);
}

static bool is_cancelled(const struct checker *checker)
{
    return checker->judging->result.verdict == VERDICT_CANCELLED;
}

static bool check_with(const struct checker *checker, const struct pass *pass,
                       struct result_check *check, struct error *err)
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

static struct advice_list advice_on(const struct result_finding_list *findings)
{
    struct adviser adviser = {0};
    FOR_ITEMS (finding, findings) {
        advise(&adviser, INFINITY, finding->kind, finding->line, "%s", finding->text);
    }
    return adviser.list;
}

static bool check_all(struct checker *checker, struct error *err)
{
    struct judging *judging = checker->judging;
    int64_t start_ms = clock_monotonic_ms();
    // It joins the result only if the job is not cancelled.
    AUTO_RESULT struct result found = {0};
    struct result_check *check = ENSURE(found.check);
    if (!check_with(checker, &memcheck, check, err)) {
        return false;
    }
    // A case that crashes would only crash racecheck too.
    checker->count -= judging->result.verdict == VERDICT_RUNTIME_ERROR;
    if (checker->count && !is_cancelled(checker) && !check_with(checker, &racecheck, check, err)) {
        return false;
    }
    JUDGING_END_STAGE(judging, tool, start_ms);
    if (!is_cancelled(checker)) {
        SET(&judging->result, advice, advice_on(&check->findings));
        if (check->findings.count && !result_is_decided(&judging->result)) {
            result_say(&judging->result, " But it may fail elsewhere: see the findings.");
        }
        judging->result.check = TAKE(found.check);
    }
    return true;
}

bool job_check(struct judging *judging, struct error *err)
{
    struct checker checker = {.judging = judging};
    if (!tool_job_begin(judging, TOOL_SANITIZER, &checker.tool)) {
        return true;
    }
    AUTO_PLAN struct plan plan = {0};
    if (judging->job->sizes) {
        plan_one_case(judging, 0, INFINITY, &plan);
    } else {
        plan_cases(judging, ALL_CASES, &plan);
    }
    if (!tool_job_judge(judging, &plan, err)) {
        return false;
    }
    checker.cases = plan.cases;
    enum verdict verdict = judging->result.verdict;
    bool ran = judging->result.cases != NULL;
    if (!ran || (verdict != VERDICT_ACCEPTED && verdict != VERDICT_WRONG_ANSWER &&
                 verdict != VERDICT_RUNTIME_ERROR)) {
        return true;
    }
    checker.count = judging->cases_passed + (verdict != VERDICT_ACCEPTED);
    return check_all(&checker, err);
}
