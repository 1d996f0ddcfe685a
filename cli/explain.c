#include "cli/explain.h"

#include "cli/local.h"
#include "cli/report.h"
#include "cli/submit.h"
#include "protocol/attachment.h"

static const struct {
    const char *member;
    void (*print)(const cJSON *result, const char *source);
} printers[] = {
    {"analysis", analyse_print},
    {"inspection", inspect_print},
    {"profile", profile_print},
    {"check", check_print},
};

void explain_print(const cJSON *result, const char *source)
{
    for (size_t i = 0; i < ARRAY_COUNT(printers); i++) {
        if (json_member(result, printers[i].member)) {
            printers[i].print(result, source);
        }
    }
}

void explain_print_texts(const char *heading, const cJSON *list)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        if (item == list->child) {
            printf("\n%s:\n", heading);
        }
        printf("- %s\n", json_string_or(item, "text", ""));
    }
}

void explain_print_advice(const cJSON *result)
{
    explain_print_texts("Advice", json_member(result, "advice"));
}

static bool open_judge(const struct invocation *invocation, struct judge **judge, struct error *err)
{
    return command_option_index(invocation->command, "device") >= 0
               ? local_open_judge(invocation, judge, err)
               : judge_open(&(struct judge_settings){.device = "emulator"}, judge, err);
}

enum exit_status explain_result(const struct invocation *invocation, cJSON **result,
                                struct error *err)
{
    if (invocation_has(invocation, "remote")) {
        return submit_for_result(invocation, result, err);
    }
    AUTO_PROBLEM struct problem *problem = NULL;
    AUTO_JSON cJSON *sizes = NULL;
    AUTO_BUFFER struct buffer source = {0};
    AUTO_JUDGE struct judge *judge = NULL;
    if (!local_read_problem(invocation, &problem, &sizes, err) ||
        !local_read_source(invocation->operands[1], &source, err) ||
        !open_judge(invocation, &judge, err)) {
        return EXIT_TROUBLE;
    }
    struct job job = {.source = buffer_text(&source),
                      .source_bytes = source.bytes,
                      .problem = problem,
                      .sizes = sizes};
    BUG_UNLESS(job_kind_parse(invocation->command->name, &job.kind));
    *result = local_run(judge, &job, NULL);
    if (invocation_has(invocation, "json")) {
        AUTO_JSON cJSON *shown = cJSON_Duplicate(*result, true);
        cJSON_Delete(attachment_take(shown));
        report_json(shown);
    } else {
        report_result(stdout, NULL, *result);
        explain_print(*result, job.source);
    }
    return report_status(*result);
}

enum exit_status explain_run(const struct invocation *invocation, struct error *err)
{
    AUTO_JSON cJSON *result = NULL;
    return explain_result(invocation, &result, err);
}
