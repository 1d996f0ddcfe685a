// Checks every case, and then takes a time on a GPU, or a cost on the emulator. No other kind of
// job is ranked.
#include "judge/jobs/jobs.h"
#include "judge/steps/groups.h"
#include "judge/steps/steps.h"

bool job_submit(struct judging *judging, struct error *err)
{
    AUTO_PLAN struct plan plan = {0};
    plan_cases(judging, ALL_CASES, &plan);
    plan_cost(judging, &plan);
    if (!(judging->job->every_case ? groups_judge : steps_judge)(judging, &plan, err)) {
        return false;
    }
    judging->result.ranked = !result_is_decided(&judging->result) && !judging->time_doubted;
    return true;
}
