// warpjudge check: a file's kernels under compute-sanitizer.
#include <stdio.h>

#include "cli/commands.h"
#include "cli/explain.h"

void check_print(const cJSON *result, const char *source)
{
    (void)source;
    const cJSON *check = json_member(result, "check");
    const cJSON *tools = json_member(check, "tools");
    const cJSON *tool = NULL;
    putchar('\n');
    cJSON_ArrayForEach (tool, tools) {
        double findings = json_number_or(tool, "findings", 0);
        double cases = json_number_or(tool, "cases", 0);
        printf("%s: %.0f finding%s in %.0f case%s, up to %s\n", json_string_or(tool, "name", ""),
               findings, findings == 1 ? "" : "s", cases, cases == 1 ? "" : "s",
               json_string_or(tool, "last_case", "none"));
        if (json_member(tool, "incomplete")) {
            printf("%s\n", json_string_or(tool, "incomplete", ""));
        }
    }
    explain_print_texts("Findings", json_member(check, "findings"));
}

const struct command command_check = {
    .name = "check",
    .operands = "PROBLEM FILE",
    .summary = "Find a file's stray accesses and races with compute-sanitizer, on a GPU",
    .least_operands = 2,
    .most_operands = 2,
    .options = {OPTION_DEVICE, EXPLAIN_OPTIONS},
    .run = explain_run,
};
