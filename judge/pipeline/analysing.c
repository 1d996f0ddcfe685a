// Takes the findings of an analysed round out of the executor, and into the result.
#include "base/memory.h"
#include "judge/analysis/findings.h"
#include "judge/pipeline/jobs.h"

bool analysing_collect(struct trial *trial, const struct problem_case *chosen, struct error *err)
{
    struct station *executor = trial->executor;
    // A call that ended badly took the executor with it, and its verdict says more.
    if (!executor->helper) {
        return true;
    }
    AUTO_FREE struct analysis *analysis = memory_new(1, sizeof *analysis);
    if (!station_fetch(executor, CONTROL_ANALYSIS, analysis, sizeof *analysis, err)) {
        return false;
    }
    findings_tidy(analysis);
    findings_add(trial->result.members, analysis, chosen->label);
    return true;
}
