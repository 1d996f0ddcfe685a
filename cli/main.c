#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/report.h"
#include "cli/settings.h"

#define LIST_COMMAND(name) &(name),
const struct command *const commands[] = {COMMANDS(LIST_COMMAND) NULL};

static void print_commands(FILE *stream)
{
    fputs("warpjudge: a judge for CUDA kernels\n\nusage: warpjudge COMMAND [--help]\n\n", stream);
    for (const struct command *const *command = commands; *command; command++) {
        fprintf(stream, "  %-16s %s\n", (*command)->name, (*command)->summary);
    }
}

// How many words of the command line the name takes, or 0 if it is not the one there.
static int words_matched(const char *name, int argc, char **argv)
{
    size_t first = strcspn(name, " ");
    if (strlen(argv[0]) != first || strncmp(argv[0], name, first) != 0) {
        return 0;
    }
    if (!name[first]) {
        return 1;
    }
    return argc > 1 && strcmp(argv[1], name + first + 1) == 0 ? 2 : 0;
}

const struct command *commands_find(int argc, char **argv, int *words)
{
    for (const struct command *const *command = commands; argc > 0 && *command; command++) {
        *words = words_matched((*command)->name, argc, argv);
        if (*words) {
            return *command;
        }
    }
    return NULL;
}

static enum exit_status run(const struct command *command, int argc, char **argv)
{
    struct error err = {0};
    struct invocation invocation;
    AUTO_WORDS struct words settings = {0};
    bool help = false;
    enum exit_status status = EXIT_TROUBLE;
    if (invocation_parse(command, argc, argv, &invocation, &help, &err)) {
        if (help) {
            command_print_help(command);
            return EXIT_OK;
        }
        if (settings_complete(&invocation, &settings, &err)) {
            status = command->run(&invocation, &err);
        }
    }
    if (status == EXIT_TROUBLE) {
        report_error(&err);
    }
    return status;
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    output_filter_streams();
    if (argc < 2 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "help") == 0) {
        print_commands(argc < 2 ? stderr : stdout);
        return argc < 2 ? EXIT_TROUBLE : EXIT_OK;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("warpjudge " WARPJUDGE_VERSION);
        return EXIT_OK;
    }
    int words = 0;
    const struct command *command = commands_find(argc - 1, argv + 1, &words);
    if (command) {
        return run(command, argc - words, argv + words);
    }
    fprintf(stderr, "warpjudge: \"%s\" is not a whole command\n\n", argv[1]);
    print_commands(stderr);
    return EXIT_TROUBLE;
}
