// Judges a solution to a problem: chooses the cases, sets up, checks, and times.
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "judge/jobs/cost.h"
#include "judge/jobs/jobs.h"
#include "judge/round/round.h"
#include "judge/round/timing.h"

// The emulator runs this many cases whatever they cost.
#define LEAST_CASES 2

struct selection {
    const struct problem_case **cases; // those to time come last
    size_t count;
    size_t timed_count;
    size_t left_out_count;
    struct problem_case own; // of the person's choosing
    bool has_cost;
    struct problem_case costed; // comes after the `count` cases
};

static void selection_free(struct selection *selection)
{
    free(selection->cases);
}

void job_choose_own_sizes(struct judging *judging, struct problem_case *chosen)
{
    struct error why;
    bool emulated = judging->judge->device.emulated;
    double budget = judging->analysed ? ANALYSIS_MOST_COST : EMULATOR_BUDGET;
    if (!problem_case_from_json(judging->job->problem, judging->job->sizes, chosen, &why)) {
        result_decide(&judging->result, VERDICT_UNSUPPORTED, "Those sizes cannot be run: %s.",
                      why.message);
    } else if (emulated && chosen->cost > budget) {
        result_decide(&judging->result, VERDICT_UNSUPPORTED,
                      "%s is %.2g times as much work as the emulator takes on. Choose smaller "
                      "sizes.",
                      chosen->label, chosen->cost / budget);
    }
}

static void select_cases(struct judging *judging, struct selection *selection)
{
    const struct job *job = judging->job;
    selection->cases = memory_new(job->problem->case_count + 2, sizeof(struct problem_case *));
    if (job->kind != JOB_SUBMIT && job->sizes) {
        job_choose_own_sizes(judging, &selection->own);
        selection->cases[selection->count++] = &selection->own;
        selection->timed_count = !judging->judge->device.emulated;
        return;
    }
    if (job->kind == JOB_ANALYSE) {
        selection->own = problem_case_within(job->problem, ANALYSIS_BUDGET);
        selection->cases[selection->count++] = &selection->own;
        return;
    }
    bool emulated = judging->judge->device.emulated;
    double cost = 0;
    for (size_t i = 0; i < job->problem->case_count; i++) {
        const struct problem_case *candidate = &job->problem->cases[i];
        if (job->kind == JOB_RUN && candidate->kind != CASE_EXAMPLE) {
            continue;
        }
        if (emulated && selection->count >= LEAST_CASES &&
            cost + candidate->cost > EMULATOR_BUDGET) {
            cJSON *cases = result_object(&judging->result, "cases");
            cJSON *left_out = json_member(cases, "left_out");
            cJSON_AddItemToArray(left_out ?: cJSON_AddArrayToObject(cases, "left_out"),
                                 cJSON_CreateString(candidate->label));
            selection->left_out_count++;
            continue;
        }
        cost += candidate->cost;
        selection->cases[selection->count++] = candidate;
        selection->timed_count += !emulated && candidate->kind == CASE_RANKED;
    }
}

// A package's own solutions are only verified, and go without.
static void select_costed_case(const struct judging *judging, struct selection *selection)
{
    const struct job *job = judging->job;
    selection->has_cost = judging->judge->device.emulated && !job->bundled &&
                          (job->kind == JOB_SUBMIT || job->kind == JOB_ANALYSE) &&
                          costing_choose_case(job->problem, &selection->costed);
    selection->cases[selection->count] = &selection->costed;
}

// Returns once the executor has its context. The emulator's launches none of the judge's kernels.
static bool load_support(struct judging *judging, struct error *err)
{
    const struct buffer *support = &judging->judge->support.device_code;
    return judging->judge->device.emulated ||
           service_ask_with(judging->executor,
                            &(struct control_request){.call = CONTROL_LOAD_SUPPORT}, support->data,
                            support->bytes, NULL, err);
}

static bool attach(struct judging *judging, struct error *err)
{
    struct control_request request = {.call = CONTROL_ATTACH,
                                      .reserve.staging_bytes = judging->slot->staging_bytes};
    return service_ask(judging->executor, &request, judging->slot->staging_fd, NULL, NULL, err);
}

bool job_attach_executor(struct judging *judging, struct error *err)
{
    return load_support(judging, err) && attach(judging, err);
}

// Maps the rounds' memory in the referee, in a turn, and shares its staging area with the executor.
static bool share_memory(struct judging *judging, const struct problem_case *const *cases,
                         size_t count, struct error *err)
{
    return judging_take_turn(judging, err) &&
           (result_is_decided(&judging->result) || judging->slot->staging_fd >= 0 ||
            (referee_reserve(judging->slot, judging->job->problem, cases, count,
                             &judging->slot->staging_bytes, &judging->slot->staging_fd, err) &&
             attach(judging, err)));
}

bool job_set_up(struct judging *judging, const struct problem_case *const *cases, size_t count,
                struct error *err)
{
    struct judge *judge = judging->judge;
    const struct problem *problem = judging->job->problem;
    int64_t start_ms = clock_monotonic_ms();
    judging_report(judging, "compiling", 0, 1);
    AUTO_BUILD struct build submission = {0};
    AUTO_BUILD struct build reference = {0};
    build_start_submission(&submission, judging);
    bool needs_reference = !referee_has_reference(judging->slot, problem);
    if (needs_reference) {
        build_start_reference(&reference, judge, problem);
    }
    // A job that is alone maps its memory while it compiles. Any other waits for its turn, or every
    // slot would hold a problem's arrays at once.
    if (!load_support(judging, err) ||
        (judge->jobs == 1 && !share_memory(judging, cases, count, err))) {
        return false;
    }
    judging_end_turn(judging);
    if ((needs_reference && !(build_finish_own(&reference, err) &&
                              referee_load(judging->slot, problem, &reference.compilation, err))) ||
        !build_finish_submission(&submission, judging, err)) {
        return false;
    }
    start_ms = judging_end_stage(judging, "compile", start_ms);
    int64_t waited_ms = judging->waited_ms;
    bool ready = result_is_decided(&judging->result) ||
                 (judging_load(judging, &submission.compilation, NULL, err) &&
                  share_memory(judging, cases, count, err));
    judging_end_stage(judging, "start", start_ms + judging->waited_ms - waited_ms);
    return ready;
}

bool job_check_cases(struct judging *judging, const struct problem_case *const *cases, size_t count,
                     struct error *err)
{
    int64_t start_ms = clock_monotonic_ms();
    BUG_UNLESS(count > 0);
    int total = (int)count * (1 + judging->job->extra_passes);
    while (judging->cases_passed < total && !result_is_decided(&judging->result)) {
        judging_report(judging, "checking", judging->cases_passed, total);
        if (!round_run(judging, cases[judging->cases_passed % count], NULL, err)) {
            return false;
        }
        judging->cases_passed += !result_is_decided(&judging->result);
    }
    if (judging->analysed && !analysing_collect(judging, cases[0], err)) {
        return false;
    }
    cJSON *counts = result_object(&judging->result, "cases");
    cJSON_AddNumberToObject(counts, "passed", judging->cases_passed);
    cJSON_AddNumberToObject(counts, "total", total);
    judging_end_stage(judging, "check", start_ms);
    return true;
}

static void accept(struct judging *judging, const struct selection *selection, bool credible)
{
    struct result *result = &judging->result;
    struct buffer *message = &result->message;
    json_add_rounded(result->members, "tolerance_used", judging->tolerance_used, 3);
    cJSON_AddBoolToObject(result->members, "ranked", judging->job->kind == JOB_SUBMIT && credible);
    if (selection->count == 1) {
        buffer_printf(message, "Passed %s", selection->cases[0]->label);
    } else {
        buffer_printf(message, "Passed %zu cases", selection->count);
    }
    if (judging->judge->device.emulated) {
        buffer_puts(message, " on the emulator, which gives no time.");
    } else if (selection->timed_count) {
        buffer_printf(message, ", and ran in %.10g µs.",
                      json_number_or(result->members, "time_us", 0));
    } else {
        buffer_puts(message, ".");
    }
    if (selection->left_out_count) {
        buffer_printf(message, " It left out %zu that only a GPU can run.",
                      selection->left_out_count);
    }
    if (!credible) {
        buffer_puts(message,
                    "\nThe time is not ranked: it is less than the judge saw from outside, "
                    "or than this GPU's memory allows. Another program may be using the "
                    "GPU; submit again.");
    }
}

void job_accept_case(struct judging *judging, const struct problem_case *chosen, bool credible)
{
    accept(judging, &(struct selection){.cases = &chosen, .count = 1, .timed_count = 1}, credible);
}

bool job_judge_solution(struct judging *judging, struct error *err)
{
    struct result *result = &judging->result;
    CLEANUP(selection_free) struct selection selection = {0};
    judging->analysed = judging->job->kind == JOB_ANALYSE;
    select_cases(judging, &selection);
    select_costed_case(judging, &selection);
    if (!result_is_decided(result) &&
        !job_set_up(judging, selection.cases, selection.count + selection.has_cost, err)) {
        return false;
    }
    if (!result_is_decided(result) &&
        !job_check_cases(judging, selection.cases, selection.count, err)) {
        return false;
    }
    bool credible = true;
    if (!result_is_decided(result) && selection.timed_count) {
        int64_t start_ms = clock_monotonic_ms();
        if (!timing_run(judging, selection.cases + selection.count - selection.timed_count,
                        selection.timed_count, &credible, err)) {
            return false;
        }
        judging_end_stage(judging, "time", start_ms);
    }
    if (!result_is_decided(result) && selection.has_cost &&
        !costing_run(judging, &selection.costed, err)) {
        return false;
    }
    if (!result_is_decided(result) && !credible && judging->job->kind == JOB_BASELINE) {
        return error_set(err, ERROR_SYSTEM, "the baseline's time cannot be believed");
    }
    if (!result_is_decided(result)) {
        accept(judging, &selection, credible);
    }
    return true;
}
