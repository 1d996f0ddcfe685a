// warpjudge baseline: times a problem's vendor library, as its board does.
#include "catalogue/catalogue.h"
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/report.h"

static enum exit_status time_baseline(const struct invocation *invocation, struct judge *judge,
                                      const struct problem *problem)
{
    struct job job = {.kind = JOB_BASELINE, .problem = problem, .source = ""};
    AUTO_RESULT struct result result = local_run(judge, &job, NULL);
    if (invocation_has(invocation, "json")) {
        report_result_json(&result, NULL);
    } else {
        report_result(stdout, problem->baseline, &result);
    }
    return report_status(result.verdict);
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    AUTO_JUDGE struct judge *judge = NULL;
    enum exit_status worst = EXIT_OK;
    for (int i = 0; i < invocation->operand_count; i++) {
        AUTO_PROBLEM struct problem *problem = NULL;
        if (!catalogue_load_one(invocation_value(invocation, "problems", NULL),
                                invocation->operands[i], &problem, err) ||
            (!judge && !local_open_judge(invocation, &judge, err))) {
            return EXIT_TROUBLE;
        }
        enum exit_status status = time_baseline(invocation, judge, problem);
        worst = status > worst ? status : worst;
    }
    return worst;
}

const struct command command_baseline = {
    .name = "baseline",
    .operands = "PROBLEM...",
    .summary = "Time a problem's cuBLAS or CUB baseline on a GPU, just as a submission is timed",
    .least_operands = 1,
    .most_operands = -1,
    .options = {OPTION_DEVICE, OPTION_PROBLEMS, OPTION_JSON},
    .run = run,
};
