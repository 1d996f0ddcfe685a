// Takes the findings of an analysed round out of the executor, and into the result.
#include "base/memory.h"
#include "judge/explain/analysis/findings.h"
#include "judge/jobs/jobs.h"

bool analysing_collect(struct judging *judging, const struct problem_case *chosen,
                       struct error *err)
{
    struct service *executor = judging->executor;
    // A call that ended badly took the executor with it, and its verdict says more.
    if (!executor->helper) {
        return true;
    }
    AUTO_FREE struct analysis *analysis = memory_new(1, sizeof *analysis);
    if (!service_fetch(executor, CONTROL_ANALYSIS, analysis, sizeof *analysis, err)) {
        return false;
    }
    findings_tidy(analysis);
    findings_add(judging->result.members, analysis, chosen->label);
    return true;
}
