#include <stdio.h>

#include "base/memory.h"
#include "cli/campaign.h"
#include "cli/commands.h"

static void print_strings(const cJSON *detail, const char *key)
{
    const cJSON *list = json_member(detail, key);
    const cJSON *item;
    cJSON_ArrayForEach (item, list) {
        printf("- %s\n", cJSON_GetStringValue(item));
    }
}

static void print_problem(const struct problem *problem, const cJSON *detail)
{
    static const char *const kinds[] = {
        [CASE_EXAMPLE] = "example", [CASE_EDGE] = "edge", [CASE_RANKED] = "ranked"};
    printf("%s\n\n%s\n%s\n", problem->title, json_string_or(detail, "statement", ""),
           json_string_or(detail, "starter", ""));
    print_strings(detail, "constraints");
    print_strings(detail, "accuracy");
    printf("\n%-8s %8s  %s\n", "case", "cost", "scalars");
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *listed = &problem->cases[i];
        printf("%-8s %8.1e  %s\n", kinds[listed->kind], listed->cost, listed->label);
    }
    for (size_t i = 0; i < problem->example_count; i++) {
        if (!problem->examples[i].within_limits) {
            printf("examples[%zu] (%s) is outside the limits, so no solution is run on it.\n", i,
                   problem->examples[i].written.label);
        }
    }
}

static void show(const struct problem *problem, bool json)
{
    AUTO_JSON cJSON *detail = problem_detail_json(problem);
    if (json) {
        AUTO_FREE char *text = json_print(detail);
        puts(text);
    } else {
        print_problem(problem, detail);
    }
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    CLEANUP(catalogue_free) struct catalogue catalogue = {0};
    if (!campaign_load_problems(invocation, "show", &catalogue, err)) {
        return EXIT_TROUBLE;
    }
    for (size_t i = 0; i < catalogue.count; i++) {
        show(catalogue.problems[i], invocation_has(invocation, "json"));
    }
    return EXIT_OK;
}

const struct command command_problem_show = {
    .name = "problem show",
    .operands = "[SLUG...]",
    .summary = "Print a problem's statement, starter, limits and cases",
    .most_operands = -1,
    .options = {{"all", NULL, "every problem"}, OPTION_PROBLEMS, OPTION_JSON},
    .run = run,
};
