#include "judge/steps/groups.h"

#include <math.h>

#include "catalogue/cases.h"
#include "catalogue/scalar.h"
#include "judge/round/round.h"
#include "judge/steps/steps.h"

// More than one block's threads can take a few each of.
#define LARGE_ELEMENTS 4096
// After the first failure, the other cases have this share of a job's limits. A new executor is
// charged a fixed time, so that a busy host changes no score.
#define TIME_SHARE 0.5
#define RESTART_MS 400

static bool has_a_least_size(const struct problem *problem, const struct problem_case *chosen)
{
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        struct problem_case least = *chosen;
        struct error ignored;
        if (argument->role == ROLE_SIZE && !argument->rules->value &&
            scalar_settle(problem, i, -INFINITY, least.scalars, &ignored) &&
            least.scalars[i] == chosen->scalars[i]) {
            return true;
        }
    }
    return false;
}

// NULL for an example.
static struct result_case_group *group_of(const struct problem *problem,
                                          const struct problem_case *chosen,
                                          struct result_case_groups *groups)
{
    struct problem_case copy = *chosen;
    struct case_measures measures;
    struct error ignored;
    if (chosen->kind == CASE_EXAMPLE) {
        return NULL;
    }
    if (chosen->kind == CASE_RANKED || (case_measure(problem, &copy, &measures, &ignored) &&
                                        measures.largest_elements > LARGE_ELEMENTS)) {
        return &groups->large;
    }
    return chosen->pattern || has_a_least_size(problem, chosen) ? &groups->edges : &groups->small;
}

// Readies `rest` for another call. It is left decided if it has no time for one.
static bool go_on(struct judging *rest, struct error *err)
{
    if (rest->result.verdict == VERDICT_CANCELLED) {
        return true;
    }
    judging_forget_result(rest);
    rest->time.used_ms += rest->executor->helper ? 0 : RESTART_MS;
    if (job_time_is_spent(&rest->time)) {
        result_decide(&rest->result, VERDICT_TIME_LIMIT, "No time is left.");
        return true;
    }
    return steps_restart_executor(rest, err);
}

static bool check_the_rest(struct judging *judging, struct judging *rest, const struct plan *plan,
                           struct error *err)
{
    struct result_cases *counts = judging->result.cases;
    size_t failed = (size_t)judging->cases_passed;
    for (size_t i = 0; i < plan->count; i++) {
        if (i > failed) {
            judging_report(judging, "checking", (int)i, (int)plan->count);
            if (!go_on(rest, err) || (!result_is_decided(&rest->result) &&
                                      !round_run(rest, plan->cases[i], NULL, err))) {
                return false;
            }
        }
        bool passed = i < failed || (i > failed && !result_is_decided(&rest->result));
        counts->passed += i > failed && passed;
        struct result_case_group *group =
            group_of(judging->job->problem, plan->cases[i], counts->groups);
        if (group) {
            group->total++;
            group->passed += passed;
        }
    }
    return true;
}

// The emulator's largest case is run with the cost, and is one more. A GPU times cases that have
// passed, so a failure there takes one back.
static bool measure(struct judging *measured, const struct plan *plan,
                    struct result_case_group *large, struct error *err)
{
    if (!steps_measure(measured, plan, err)) {
        return false;
    }
    large->total += plan->has_cost;
    large->passed += plan->has_cost - result_is_decided(&measured->result);
    return true;
}

// Code that is right on all large inputs has a speed, whatever else it got wrong.
static bool measure_after_failure(struct result *result, struct judging *rest,
                                  const struct plan *plan, struct error *err)
{
    struct result_case_group *large = &result->cases->groups->large;
    if (!plan->has_cost && (!plan->timed_count || large->passed < large->total)) {
        return true;
    }
    if (!go_on(rest, err) || !measure(rest, plan, large, err)) {
        return false;
    }
    if (large->passed == large->total && !rest->time_doubted) {
        result->cost = TAKE(rest->result.cost);
        result->time_us = rest->result.time_us;
        result->has_time_us = rest->result.has_time_us;
    }
    return true;
}

bool groups_judge(struct judging *judging, const struct plan *plan, struct error *err)
{
    struct result *result = &judging->result;
    if (!steps_set_up(judging, plan, err) || !steps_check(judging, plan, err)) {
        return false;
    }
    if (!result->cases || !result->cases->has_total || result->verdict == VERDICT_CANCELLED) {
        return true;
    }
    ENSURE(result->cases->groups);

    AUTO_JUDGING struct judging rest = judging_apart(judging);
    rest.time = (struct job_time){
        .limit_ms = (int64_t)(TIME_SHARE * (double)judging->time.limit_ms),
        .host_limit_ms = (int64_t)(TIME_SHARE * (double)judging->time.host_limit_ms)};
    if (!check_the_rest(judging, &rest, plan, err) ||
        !(result_is_decided(result) ? measure_after_failure(result, &rest, plan, err)
                                    : measure(judging, plan, &result->cases->groups->large, err))) {
        return false;
    }
    judging->time.used_ms += rest.time.used_ms;
    judging->time.host_used_ms += rest.time.host_used_ms;
    if (rest.result.verdict == VERDICT_CANCELLED) {
        result_decide(result, VERDICT_CANCELLED, "Cancelled.");
    }
    steps_accept(judging, plan);
    return true;
}
