// warpjudge manual: the man page, from the table of commands.
#include <stdio.h>

#include "cli/commands.h"

static const char opening[] =
    ".TH WARPJUDGE 1 \"\" \"warpjudge " WARPJUDGE_VERSION "\"\n"
    ".SH NAME\nwarpjudge \\- a judge for CUDA kernels\n"
    ".SH SYNOPSIS\n.B warpjudge\n.I COMMAND\n.RI [ OPTION ...]\n.RI [ OPERAND ...]\n"
    ".SH DESCRIPTION\n"
    "warpjudge compiles a CUDA file in a sandbox, checks its answers and times it: on this\n"
    "machine, or on a site that it serves or that you log in to.\n"
    "Results go to standard output; progress and errors go to standard error.\n"
    "Where a source FILE is \\-, standard input is read.\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nDone; whatever was judged was accepted.\n"
    ".TP\n1\nAnother verdict.\n"
    ".TP\n2\nIt could not do what was asked, and says why.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.BR WARPJUDGE_URL \", \" WARPJUDGE_TOKEN\n"
    "The site and the API token, in place of those that login stored.\n"
    ".TP\n.B WARPJUDGE_NVCC\nThe CUDA compiler.\n"
    ".TP\n.B WARPJUDGE_HOST_COMPILER\nThe g++ that the CUDA compiler uses.\n"
    ".TP\n.B WARPJUDGE_CUTLASS\nA folder of CUTLASS, for submissions.\n"
    ".TP\n.BR WARPJUDGE_NCU \", \" WARPJUDGE_SANITIZER\n"
    "Nsight Compute and compute-sanitizer.\n"
    ".TP\n.B WARPJUDGE_CACHE\nThe folder for what can be made again.\n"
    ".SH FILES\n"
    ".TP\n.I ~/.config/warpjudge/login.json\n"
    "What login stores; under $XDG_CONFIG_HOME where that is set.\n";

// Prints `markup` as it is, then `text` so that roff takes none of it for markup.
static void put(const char *markup, const char *text)
{
    fputs(markup, stdout);
    for (; text && *text; text++) {
        if (*text == '-') {
            fputs("\\-", stdout);
        } else if (*text == '\\') {
            fputs("\\e", stdout);
        } else {
            putchar(*text);
        }
    }
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    (void)invocation, (void)err;
    fputs(opening, stdout);
    for (const struct command *const *command = commands; *command; command++) {
        put(".TP 4\n\\fBwarpjudge ", (*command)->name);
        put("\\fR \\fI", (*command)->operands);
        put("\\fR\n\\&", (*command)->summary);
        puts(".\n.RS");
        for (int i = 0; i < command_option_count(*command); i++) {
            const struct command_option *option = &(*command)->options[i];
            put(".TP\n\\fB\\-\\-", option->name);
            put("\\fR \\fI", option->value);
            put("\\fR\n\\&", option->help);
            putchar('\n');
        }
        puts(".RE");
    }
    fputs(closing, stdout);
    return EXIT_OK;
}

const struct command command_manual = {
    .name = "manual",
    .summary = "Print the man page; read it with: warpjudge manual | man -l -",
    .run = run,
};
