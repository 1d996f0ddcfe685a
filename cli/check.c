// warpjudge check: a file's kernels under compute-sanitizer.
#include <stdio.h>

#include "cli/commands.h"
#include "cli/explain.h"

void check_print(const struct result *result)
{
    putchar('\n');
    FOR_ITEMS (tool, &result->check->tools) {
        printf("%s: %d finding%s in %d case%s, up to %s\n", tool->name, (int)tool->findings,
               tool->findings == 1 ? "" : "s", (int)tool->cases, tool->cases == 1 ? "" : "s",
               tool->last_case ?: "none");
        if (tool->incomplete) {
            puts(tool->incomplete);
        }
    }
    const struct result_finding_list *findings = &result->check->findings;
    FOR_ITEMS (finding, findings) {
        printf("%s- %s\n", finding == findings->items ? "\nFindings:\n" : "", finding->text);
    }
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
