#include <stdio.h>

#include "catalogue/scaffold.h"
#include "cli/commands.h"

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    const char *parent = invocation_value(invocation, "problems", "problems");
    const char *slug = invocation->operands[0];
    if (!scaffold_write(parent, slug, err)) {
        return EXIT_TROUBLE;
    }
    printf("Wrote %s/%s, a working problem to turn into yours. docs/guides/writing-problems.md is "
           "the guide.\n",
           parent, slug);
    return EXIT_OK;
}

const struct command command_problem_new = {
    .name = "problem new",
    .operands = "SLUG",
    .summary = "Start a problem from a working template",
    .least_operands = 1,
    .most_operands = 1,
    .options = {{"problems", "DIR", "the folder to write it in; ./problems by default"},
                OPTION_DEVICE},
    .run = run,
};
