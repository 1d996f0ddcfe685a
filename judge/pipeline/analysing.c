// Takes the findings of an analysed round out of the executor, and into the result.
#include <unistd.h>

#include "base/file.h"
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
    AUTO_CLOSE int fd = -1;
    if (!station_ask(executor, &(struct control_request){.call = CONTROL_ANALYSIS}, -1, NULL, &fd,
                     err)) {
        return false;
    }
    AUTO_FREE struct analysis *analysis = memory_new(1, sizeof *analysis);
    if (pread(fd, analysis, sizeof *analysis, 0) != sizeof *analysis) {
        return error_set(err, ERROR_SYSTEM, "the executor's analysis cannot be read");
    }
    findings_tidy(analysis);
    findings_add(trial->result.members, analysis, chosen->label);
    return true;
}
