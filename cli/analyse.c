// warpjudge analyse: says why a kernel is slow or wrong, line by line.
#include <string.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/report.h"
#include "cli/sizes.h"

static void print_texts(const char *heading, const cJSON *list)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        printf("%s- %s\n", item == list->child ? heading : "", json_string_or(item, "text", ""));
    }
}

static void print_pair(const cJSON *pair, const char *first, const char *second)
{
    AUTO_FREE char *text =
        string_format("%.0f/%.0f", json_number_or(pair, first, 0), json_number_or(pair, second, 0));
    printf("%15s ", pair ? text : "");
}

static void print_source(const char *source, const cJSON *lines)
{
    printf("\n%15s %15s %15s %15s\n%15s %15s %15s %15s\n", "global loads", "global stores",
           "shared memory", "branches", "sectors/ideal", "sectors/ideal", "passes/ideal",
           "divergent/all");
    const cJSON *next = lines->child;
    for (int line = 1; *source; line++) {
        const cJSON *counts = json_number_or(next, "line", 0) == line ? next : NULL;
        next = counts ? counts->next : next;
        print_pair(json_member(counts, "loads"), "sectors", "ideal");
        print_pair(json_member(counts, "stores"), "sectors", "ideal");
        print_pair(json_member(counts, "shared"), "wavefronts", "ideal");
        print_pair(json_member(counts, "branches"), "divergent", "executed");
        printf("%4d  ", line);
        size_t bytes = strcspn(source, "\n");
        report_text(stdout, source, bytes);
        putchar('\n');
        source += bytes + (source[bytes] == '\n');
    }
}

static void print_analysis(const cJSON *result, const char *source)
{
    report_result(stdout, NULL, result);
    const cJSON *analysis = json_member(result, "analysis");
    if (!analysis) {
        return;
    }
    const cJSON *advice = json_member(result, "advice");
    print_texts("\nAdvice:\n", advice);
    if (!advice->child) {
        puts("\nNo hazards, and no line wastes much on scattered access, bank conflicts or "
             "divergence.");
    }
    const cJSON *hazards = json_member(analysis, "hazards");
    if (cJSON_GetArraySize(hazards) > 1) {
        print_texts("\nAll hazards:\n", hazards);
    }
    print_source(source, json_member(analysis, "lines"));
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    AUTO_JSON cJSON *sizes = NULL;
    AUTO_BUFFER struct buffer source = {0};
    AUTO_JUDGE struct judge *judge = NULL;
    if (!local_read_problem(invocation, &problem, &sizes, err) ||
        !local_read_source(invocation->operands[1], &source, err) ||
        !judge_open(&(struct judge_settings){.device = "emulator"}, &judge, err)) {
        return EXIT_TROUBLE;
    }
    struct job job = {.kind = JOB_ANALYSE,
                      .source = buffer_text(&source),
                      .source_bytes = source.bytes,
                      .problem = problem,
                      .sizes = sizes};
    AUTO_JSON cJSON *result = local_run(judge, &job, NULL);
    if (invocation_has(invocation, "json")) {
        report_json(result);
    } else {
        print_analysis(result, job.source);
    }
    return report_status(result);
}

const struct command command_analyse = {
    .name = "analyse",
    .operands = "PROBLEM FILE",
    .summary = "Find a file's scattered accesses, bank conflicts, divergence and races",
    .least_operands = 2,
    .most_operands = 2,
    .options = {OPTION_PROBLEMS, OPTION_SIZES, {"json", NULL, "print the result as JSON"}},
    .run = run,
};
