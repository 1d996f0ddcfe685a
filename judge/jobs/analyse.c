// Checks one case on the emulator, with every instruction watched.
#include "judge/explain/analysis/findings.h"
#include "judge/jobs/jobs.h"
#include "judge/steps/steps.h"

static bool collect(struct judging *judging, const struct problem_case *chosen, struct error *err)
{
    struct service *executor = judging->executor;
    // A call that ended badly took the executor with it, and its verdict says more.
    if (!judging->result.cases || !executor->helper) {
        return true;
    }
    AUTO_FREE struct analysis *analysis = memory_new(1, sizeof *analysis);
    if (!service_fetch(executor, CONTROL_ANALYSIS, analysis, sizeof *analysis, err)) {
        return false;
    }
    findings_tidy(analysis);
    findings_add(&judging->result, analysis, chosen->label);
    return true;
}

bool job_analyse(struct judging *judging, struct error *err)
{
    AUTO_PLAN struct plan plan = {0};
    judging->analysed = true;
    // An analysis is never ranked, and should come out the same each time.
    judging->seed = judging->job->seed ?: 1;
    plan_one_case(judging, ANALYSIS_BUDGET, ANALYSIS_MOST_COST, &plan);
    plan_cost(judging, &plan);
    if (!steps_set_up(judging, &plan, err) || !steps_check(judging, &plan, err) ||
        !collect(judging, &plan.single, err) || !steps_measure(judging, &plan, err)) {
        return false;
    }
    steps_accept(judging, &plan);
    return true;
}
