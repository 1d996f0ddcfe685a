#include "cli/explain.h"

#include "cli/local.h"
#include "cli/report.h"
#include "cli/submit.h"

void explain_print(const struct result *result, const char *source)
{
    if (result->analysis) {
        analyse_print(result, source);
    }
    if (result->inspection) {
        inspect_print(result);
    }
    if (result->profile) {
        profile_print(result);
    }
    if (result->check) {
        check_print(result);
    }
}

void explain_print_advice(const struct result *result)
{
    FOR_ITEMS (piece, &result->advice) {
        printf("%s- %s\n", piece == result->advice.items ? "\nAdvice:\n" : "", piece->text);
    }
}

static bool open_judge(const struct invocation *invocation, struct judge **judge, struct error *err)
{
    return command_option_index(invocation->command, "device") >= 0
               ? local_open_judge(invocation, judge, err)
               : judge_open(&(struct judge_settings){.device = "emulator"}, judge, err);
}

enum exit_status explain_result(const struct invocation *invocation, struct result *result,
                                struct error *err)
{
    if (invocation_has(invocation, "remote")) {
        return submit_for_result(invocation, result, err);
    }
    AUTO_PROBLEM struct problem *problem = NULL;
    AUTO_JSON cJSON *sizes = NULL;
    AUTO_JOINED_SOURCE struct joined_source source = {0};
    AUTO_JUDGE struct judge *judge = NULL;
    if (!local_read_problem(invocation, &problem, &sizes, err) ||
        !local_read_solution(invocation->operands[1], invocation->includes, &source, err) ||
        !open_judge(invocation, &judge, err)) {
        return EXIT_TROUBLE;
    }
    struct job job = {.language = language_of_path(invocation->operands[1]),
                      .source = buffer_text(&source.text),
                      .source_bytes = source.text.bytes,
                      .problem = problem,
                      .sizes = sizes};
    BUG_UNLESS(job_kind_parse(invocation->command->name, &job.kind));
    *result = local_run(judge, &job, NULL);
    origins_restore(&source, result);
    if (invocation_has(invocation, "json")) {
        report_result_json(result, NULL);
    } else {
        report_result(stdout, NULL, result);
        explain_print(result, job.source);
    }
    return report_status(result->verdict);
}

enum exit_status explain_run(const struct invocation *invocation, struct error *err)
{
    AUTO_RESULT struct result result = {0};
    return explain_result(invocation, &result, err);
}
