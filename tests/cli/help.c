// The man page, completion and docs/reference/cli.md, held against what --help lists.
#include <stdlib.h>

#include "tests/cli/shell.h"

#define EACH_COMMAND "warpjudge --help | sed -n 's/^  //p' | cut -c-16 | while read -r command; do "

// What the installed bash script offers when the cursor is in the last of these words.
static const char *completions(const char *words)
{
    return shell(0, text("source \"$ROOT/share/bash-completion/completions/warpjudge\"; "
                         "COMP_WORDS=(warpjudge %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                         "_warpjudge warpjudge; printf %%s \"${COMPREPLY[*]}\"",
                         words))
        .out;
}

static void completion_offers_commands_options_values_and_problems(NO_STATE)
{
    assert_string_equal(completions("sub"), "submit submissions");
    assert_string_equal(completions("prob"), "problem");
    assert_string_equal(completions("problem v"), "verify");
    assert_string_equal(completions("submit --"),
                        "--include --contest --on --watch --manifest --results --json --help");
    assert_string_equal(completions("judge --device ''"), "auto cuda emulator");
    assert_string_equal(completions("judge --device = c"), "cuda");
    assert_string_equal(completions("judge --device cuda --json vector-ad"), "vector-add");
    assert_string_equal(completions("judge vector-add ''"), "");
    assert_string_equal(completions("nothing x ''"), "");
    assert_contains(shell(0, "warpjudge completion zsh -- logo").out, "logout:Forget");
    assert_contains(shell(0, "warpjudge completion fish -- logo").out, "logout\tForget");
    assert_trouble("warpjudge completion csh", "bash, zsh and fish");
}

static void man_page_has_every_command_and_option(NO_STATE)
{
    const char *page = shell(0, "sed 's/\\\\f.//g; s/\\\\-/-/g' \"$ROOT\"/share/man/man1/*.1").out;
    char *rest = (char *)shell(0, EACH_COMMAND "echo \"warpjudge $command \"; warpjudge $command "
                                               "--help | grep -o '^  --[a-z-]* ' | cut -c3-; done")
                     .out;
    assert_contains(rest, "warpjudge problem list \n--problems \n");
    for (const char *item; page && (item = strsep(&rest, "\n"));) {
        assert_contains(page, item);
        page = strstr(page, item);
    }
}

static void docs_name_every_command(NO_STATE)
{
    const char *page = keep(realpath("docs/reference/cli.md", NULL), free);
    assert_non_null(page);
    const char *missing =
        text(EACH_COMMAND "grep -q \"^| .$command\\b\" '%s' || echo $command; done", page);
    assert_string_equal(shell(0, missing).out, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(completion_offers_commands_options_values_and_problems),
        FOLDER_TEST(man_page_has_every_command_and_option),
        FOLDER_TEST(docs_name_every_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
