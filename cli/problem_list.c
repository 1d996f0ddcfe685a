#include <stdio.h>

#include "base/memory.h"
#include "catalogue/catalogue.h"
#include "cli/commands.h"

static void print_lines(const cJSON *summaries)
{
    const cJSON *summary;
    cJSON_ArrayForEach (summary, summaries) {
        printf("%-26s %-7s %s\n", json_string_or(summary, "slug", ""),
               json_string_or(summary, "difficulty", ""), json_string_or(summary, "title", ""));
    }
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    CLEANUP(catalogue_free) struct catalogue catalogue = {0};
    if (!catalogue_load(invocation_value(invocation, "problems", NULL), &catalogue, err)) {
        return EXIT_TROUBLE;
    }
    AUTO_JSON cJSON *summaries = cJSON_CreateArray();
    for (size_t i = 0; i < catalogue.count; i++) {
        cJSON_AddItemToArray(summaries, problem_summary_json(catalogue.problems[i]));
    }
    if (invocation_has(invocation, "json")) {
        AUTO_FREE char *text = json_print(summaries);
        puts(text);
    } else {
        print_lines(summaries);
    }
    return EXIT_OK;
}

const struct command command_problem_list = {
    .name = "problem list",
    .summary = "List the problems, checking the form of each",
    .options = {OPTION_PROBLEMS, OPTION_JSON, OPTION_DEVICE},
    .run = run,
};
