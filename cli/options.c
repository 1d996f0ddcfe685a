#include "cli/command.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int command_option_count(const struct command *command)
{
    int count = 0;
    while (count < COMMAND_MAX_OPTIONS && command->options[count].name) {
        count++;
    }
    return count;
}

int command_option_index(const struct command *command, const char *name)
{
    int index = command_option_count(command) - 1;
    while (index >= 0 && strcmp(command->options[index].name, name) != 0) {
        index--;
    }
    return index;
}

const char *invocation_value(const struct invocation *invocation, const char *name,
                             const char *otherwise)
{
    int index = command_option_index(invocation->command, name);
    BUG_UNLESS(index >= 0);
    return invocation->values[index] ? invocation->values[index] : otherwise;
}

bool invocation_has(const struct invocation *invocation, const char *name)
{
    return invocation_value(invocation, name, NULL) != NULL;
}

bool invocation_parse(const struct command *command, int argc, char **argv,
                      struct invocation *invocation, bool *help, struct error *err)
{
    struct option known[COMMAND_MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (int i = 0; i < command_option_count(command); i++) {
        const struct command_option *option = &command->options[i];
        known[i + 1] =
            (struct option){option->name, option->value ? required_argument : no_argument, NULL, i};
    }

    *invocation = (struct invocation){.command = command};
    optind = 0;
    int include = command_option_index(command, "include");
    size_t include_count = 0;
    for (int found;
         (found = getopt_long(argc, argv, include < 0 ? ":h" : ":hI:", known, NULL)) != -1;) {
        found = found == 'I' ? include : found;
        if (found == 'h') {
            *help = true;
            return true;
        }
        // In the middle of a word such as -DN=1, getopt has not yet moved on to it.
        if (found == '?' && optopt >= COMMAND_MAX_OPTIONS && optopt != 'h') {
            return error_set(err, ERROR_INVALID, "-%c is not an option; see warpjudge %s --help",
                             optopt, command->name);
        }
        if (found == '?' || found == ':') {
            return error_set(err, ERROR_INVALID, "%s %s; see warpjudge %s --help", argv[optind - 1],
                             found == ':' ? "needs a value" : "is not an option", command->name);
        }
        if (found == include && include_count == COMMAND_MAX_INCLUDES) {
            return error_set(err, ERROR_INVALID, "-I can be given %d times at most",
                             COMMAND_MAX_INCLUDES);
        }
        if (found == include) {
            invocation->includes[include_count++] = optarg;
        }
        invocation->values[found] = optarg ? optarg : "";
    }

    invocation->operands = argv + optind;
    invocation->operand_count = argc - optind;
    if (invocation->operand_count < command->least_operands ||
        (command->most_operands >= 0 && invocation->operand_count > command->most_operands)) {
        return error_set(err, ERROR_INVALID, "usage: warpjudge %s [options] %s", command->name,
                         command->operands ? command->operands : "");
    }
    return true;
}

void command_print_help(const struct command *command)
{
    printf("usage: warpjudge %s [options] %s\n\n%s\n\n", command->name,
           command->operands ? command->operands : "", command->summary);
    for (int i = 0; i < command_option_count(command); i++) {
        const struct command_option *option = &command->options[i];
        char form[64];
        snprintf(form, sizeof form, "--%s %s", option->name, option->value ? option->value : "");
        printf("  %-30s %s\n", form, option->help);
    }
}

bool invocation_number(const struct invocation *invocation, const char *name, long least, long most,
                       long *value, struct error *err)
{
    const char *text = invocation_value(invocation, name, NULL);
    if (!text) {
        return true;
    }
    char *end = NULL;
    *value = strtol(text, &end, 10);
    return (end > text && !*end && *value >= least && *value <= most) ||
           error_set(err, ERROR_INVALID, "--%s takes a whole number from %ld to %ld", name, least,
                     most);
}
