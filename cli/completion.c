// warpjudge completion. A shell's script only passes the words typed so far back to this command,
// which answers from the table of commands. Where there is no answer, the shell offers files.
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "catalogue/catalogue.h"
#include "cli/commands.h"

struct shell {
    const char *name;
    const char *separator; // between a candidate and its description; NULL if it shows none
    const char *script;
};

static const struct shell shells[] = {
    {"bash", NULL,
     "_warpjudge() {\n"
     "    mapfile -t COMPREPLY < <(\"${1/#\\~/$HOME}\" completion bash -- "
     "\"${COMP_WORDS[@]:1:COMP_CWORD}\")\n"
     "}\n"
     "complete -o default -F _warpjudge warpjudge\n"},
    {"zsh", ":",
     "#compdef warpjudge\n"
     "_warpjudge() {\n"
     "    local -a found\n"
     "    found=(${(f)\"$(${~words[1]} completion zsh -- \"${(@)words[2,CURRENT]}\")\"})\n"
     "    if (( $#found )); then _describe warpjudge found; else _files; fi\n"
     "}\n"
     "if [[ $funcstack[1] == _warpjudge ]]; then _warpjudge; else compdef _warpjudge warpjudge; "
     "fi\n"},
    {"fish", "\t",
     "function __warpjudge\n"
     "    set -l words (commandline -opc)\n"
     "    set -l typed (commandline -ct)\n"
     "    $words[1] completion fish -- $words[2..] \"$typed\" | string match -e ''\n"
     "    or __fish_complete_path \"$typed\"\n"
     "end\n"
     "complete -c warpjudge -f -a '(__warpjudge)'\n"},
};

struct line {
    const struct shell *shell;
    char **words; // those before the cursor's
    int count;
    const char *typed;
};

static void offer(const struct line *line, const char *candidate, const char *description)
{
    if (text_starts_with(candidate, line->typed)) {
        bool described = description && line->shell->separator;
        printf("%s%s%s\n", candidate, described ? line->shell->separator : "",
               described ? description : "");
    }
}

static void offer_commands(const struct line *line)
{
    AUTO_FREE char *start = line->count ? string_format("%s ", line->words[0]) : string_copy("");
    char last[64] = "";
    for (const struct command *const *command = commands; *command; command++) {
        if (!text_starts_with((*command)->name, start)) {
            continue;
        }
        const char *rest = (*command)->name + strlen(start);
        AUTO_FREE char *word = string_format("%.*s", (int)strcspn(rest, " "), rest);
        if (strcmp(word, last) != 0) {
            offer(line, word, strchr(rest, ' ') ? NULL : (*command)->summary);
        }
        snprintf(last, sizeof last, "%s", word);
    }
}

// `form` is how help shows a value: "a|b|c", "PROBLEM", "[SLUG...]".
static void offer_values(const struct line *line, const char *form)
{
    if (strchr(form, '|')) {
        AUTO_FREE char *choices = string_copy(form);
        for (char *rest = choices, *choice; (choice = strsep(&rest, "|"));) {
            offer(line, choice, NULL);
        }
    }
    CLEANUP(catalogue_free) struct catalogue catalogue = {0};
    struct error ignored;
    if ((strstr(form, "PROBLEM") || strstr(form, "SLUG")) &&
        catalogue_load(NULL, &catalogue, &ignored)) {
        for (size_t i = 0; i < catalogue.count; i++) {
            offer(line, catalogue.problems[i]->slug, catalogue.problems[i]->title);
        }
    }
}

static void offer_operand(const struct line *line, const struct command *command, int index)
{
    AUTO_FREE char *forms = string_copy(command->operands ? command->operands : "");
    char *rest = forms;
    const char *form = strsep(&rest, " ");
    for (int i = 0; form && i < index && !strstr(form, "..."); i++) {
        form = strsep(&rest, " ");
    }
    offer_values(line, form ? form : "");
}

static void offer_options(const struct line *line, const struct command *command)
{
    for (int i = 0; i < command_option_count(command); i++) {
        AUTO_FREE char *word = string_format("--%s", command->options[i].name);
        offer(line, word, command->options[i].help);
    }
    offer(line, "--help", "describe the command");
}

// The form of the value that must follow `word`, or NULL.
static const char *value_after(const struct command *command, const char *word)
{
    for (int i = 0; i < command_option_count(command); i++) {
        if (text_starts_with(word, "--") && strcmp(word + 2, command->options[i].name) == 0) {
            return command->options[i].value;
        }
    }
    return NULL;
}

static void complete(const struct line *line)
{
    int first = 0;
    const struct command *command = commands_find(line->count, line->words, &first);
    if (!command) {
        if (line->count < 2) {
            offer_commands(line);
        }
        return;
    }
    int operands = 0;
    const char *awaited = NULL;
    for (int i = first; i < line->count; i++) {
        const char *word = line->words[i];
        // bash makes three words of --name=value.
        if (strcmp(word, "=") != 0) {
            operands += !awaited && !text_starts_with(word, "--");
            awaited = awaited ? NULL : value_after(command, word);
        }
    }
    if (awaited) {
        offer_values(line, awaited);
    } else if (*line->typed == '-') {
        offer_options(line, command);
    } else {
        offer_operand(line, command, operands);
    }
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    int count = invocation->operand_count;
    for (const struct shell *shell = shells; shell < shells + ARRAY_COUNT(shells); shell++) {
        if (strcmp(shell->name, invocation->operands[0]) != 0) {
            continue;
        }
        if (count == 1) {
            fputs(shell->script, stdout);
        } else {
            complete(&(struct line){shell, invocation->operands + 1, count - 2,
                                    invocation->operands[count - 1]});
        }
        return EXIT_OK;
    }
    error_format(err, ERROR_INVALID, "there is completion for bash, zsh and fish, not \"%s\"",
                 invocation->operands[0]);
    return EXIT_TROUBLE;
}

const struct command command_completion = {
    .name = "completion",
    .operands = "bash|zsh|fish",
    .summary = "Print a shell's completion script",
    .least_operands = 1,
    .most_operands = -1,
    .run = run,
};
