// Compiles a draft and runs no kernel. The judge keeps the compilation, so a job that follows with
// the same source finds that work done.
#include "judge/jobs/jobs.h"
#include "judge/slots/build.h"
#include "judge/steps/plan.h"

bool job_compile(struct judging *judging, struct error *err)
{
    // So that the next job need not wait for another.
    judging->slot->executor_used = false;
    // Triton compiles for the cases: those of a submit, or else those of a run.
    AUTO_PLAN struct plan plan = {0};
    plan_cases(judging, judging->job->every_case ? ALL_CASES : ONLY_EXAMPLES, &plan);
    if (judging->job->every_case) {
        plan_cost(judging, &plan);
    }
    plan_foresee(&plan, judging);
    AUTO_BUILD struct build build = {0};
    build_start_submission(&build, judging);
    return build_finish_submission(&build, judging, err);
}
