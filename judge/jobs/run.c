// Checks the examples, or sizes of the person's choice, which a GPU also times.
#include "judge/jobs/jobs.h"
#include "judge/steps/steps.h"

bool job_run(struct judging *judging, struct error *err)
{
    AUTO_PLAN struct plan plan = {0};
    if (judging->job->sizes) {
        plan_one_case(judging, 0, EMULATOR_BUDGET, &plan);
    } else {
        plan_cases(judging, ONLY_EXAMPLES, &plan);
    }
    return steps_judge(judging, &plan, err);
}
