// warpjudge judge: judges files with no server.
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/report.h"
#include "cli/sizes.h"

static enum exit_status judge_file(const struct invocation *invocation, struct judge *judge,
                                   struct job job, const char *path)
{
    AUTO_BUFFER struct buffer source = {0};
    struct error err;
    if (!local_read_source(path, &source, &err)) {
        fprintf(stderr, "warpjudge: %s\n", err.message);
        return EXIT_TROUBLE;
    }
    job.source = buffer_text(&source);
    job.source_bytes = source.bytes;
    AUTO_RESULT struct result result = local_run(judge, &job, NULL);
    if (invocation_has(invocation, "json")) {
        report_result_json(&result, path);
    } else {
        report_result(stdout, invocation->operand_count > 2 ? path : NULL, &result);
        fflush(stdout);
    }
    return report_status(result.verdict);
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    AUTO_JSON cJSON *sizes = NULL;
    AUTO_JUDGE struct judge *judge = NULL;
    long seed = 0;
    if (!invocation_number(invocation, "seed", 1, JOB_MAX_SEED, &seed, err) ||
        !local_read_problem(invocation, &problem, &sizes, err) ||
        !local_open_judge(invocation, &judge, err)) {
        return EXIT_TROUBLE;
    }
    struct job job = {.kind = sizes ? JOB_RUN : JOB_SUBMIT,
                      .problem = problem,
                      .sizes = sizes,
                      .seed = (uint64_t)seed};
    enum exit_status worst = EXIT_OK;
    for (int i = 1; i < invocation->operand_count; i++) {
        enum exit_status status = judge_file(invocation, judge, job, invocation->operands[i]);
        worst = status > worst ? status : worst;
    }
    return worst;
}

const struct command command_judge = {
    .name = "judge",
    .operands = "PROBLEM FILE...",
    .summary = "Judge files on this machine; exit 0 if all are accepted, 1 if not, 2 on trouble",
    .least_operands = 2,
    .most_operands = -1,
    .options = {OPTION_DEVICE,
                OPTION_PROBLEMS,
                OPTION_SIZES,
                {"seed", "N", "draw the inputs that a result with this seed had"},
                {"json", NULL, "print each result as a line of JSON"}},
    .run = run,
};
