// Judges every file of tests/cases.
#include <glob.h>
#include <libgen.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/paths.h"
#include "tests/judge/fixture.h"

#define CAUSE_LINE "// <- the cause"
#define NEW_LINE "// New line: "
#define IN_FULL "// Needs the full large case."

static struct judge *judge;

// The rest of the line that starts so, or NULL.
static char *directive(const char *source, const char *start)
{
    const char *found = strstr(source, start);
    found = found ? found + strlen(start) : NULL;
    return found ? string_format("%.*s", (int)strcspn(found, "\r\n"), found) : NULL;
}

static cJSON *examine(const char *slug, const char *source, const cJSON *judged)
{
    struct job job = {JOB_EXAMINE, .judged = judged, .repairs = strstr(source, NEW_LINE) != NULL};
    AUTO_JSON cJSON *found = fixture_judge(judge, slug, source, job, NULL);
    assert_verdict(found, "accepted");
    bool accepted = strcmp(json_string_or(judged, "verdict", ""), "accepted") == 0;
    return cJSON_DetachItemFromObjectCaseSensitive(found, accepted ? "warning" : "cause");
}

static void assert_mended(const char *slug, const char *source, char *mend)
{
    char *arrow = strstr(mend, " => ");
    *arrow = '\0';
    const char *old = strstr(source, mend);
    AUTO_FREE char *mended = string_format("%.*s%s%s", (int)(old - source), source,
                                           arrow + strlen(" => "), old + strlen(mend));
    AUTO_JSON cJSON *result =
        fixture_judge(judge, slug, mended, (struct job){.skips_cost = true}, NULL);
    assert_verdict(result, "accepted");
    AUTO_JSON cJSON *warning = examine(slug, mended, result);
    assert_string_equal(json_string_or(warning, "text", ""), "");
}

static void assert_cause(const char *slug, const char *source, const cJSON *result)
{
    AUTO_FREE char *kind = directive(source, "// Cause: ");
    AUTO_FREE char *words = directive(source, "// Cause says: ");
    AUTO_FREE char *advice = directive(source, "// Next says: ");
    AUTO_FREE char *mend = directive(source, "// Mend: ");
    AUTO_FREE char *new_line = directive(source, NEW_LINE);
    if (!kind) {
        return;
    }
    AUTO_JSON cJSON *cause = examine(slug, source, result);
    const char *text = json_string_or(cause, "text", "");
    print_message("%s %s\n", text, json_string_or(cause, "next_step", ""));
    assert_string_equal(json_string_or(cause, "kind", "none"), kind);
    assert_contains(text, words ?: "");
    assert_contains(json_string_or(cause, "next_step", ""), advice ?: "");
    assert_contains(json_string_or(cause, "new_line", "none"), new_line ?: "none");
    const char *mark = strstr(source, CAUSE_LINE);
    int64_t line = 1;
    for (const char *at = source; mark && at < mark; at++) {
        line += *at == '\n';
    }
    assert_true(!mark || json_integer(cause, "line") == line);
    if (mend) {
        assert_mended(slug, source, mend);
    }
}

static void gets_the_verdict_in_its_name(void **state)
{
    AUTO_FREE char *relative = string_format("test-cases/%s", (const char *)*state);
    AUTO_FREE char *source = fixture_read(relative);
    AUTO_FREE char *name = string_copy(*state);
    char *rest = name;
    const char *slug = strsep(&rest, ".");
    strsep(&rest, ".");
    const char *verdict = strsep(&rest, ".");

    bool accepted = strcmp(verdict, "accepted") == 0;
    judge->hurried = getenv("WARPJUDGE_TEST_HURRIED") && !strstr(source, IN_FULL);
    AUTO_JSON cJSON *result = fixture_judge(judge, slug, source, (struct job){0}, NULL);
    assert_verdict(result, verdict);
    AUTO_FREE char *says = directive(source, "// Says: ");
    assert_contains(json_string_or(result, "message", ""), says ?: "");
    assert_int_equal(json_bool_or(result, "ranked", false), accepted);
    assert_int_equal(json_member(result, "time_us") != NULL, accepted && !judge->device.emulated);
    assert_cause(slug, source, result);
}

// An argument, such as "sum.*", picks some of the cases.
int main(int argc, char **argv)
{
    AUTO_FREE char *pattern = path_of_shared("test-cases/*.cu");
    glob_t files;
    if (glob(pattern, 0, NULL, &files) != 0) {
        return 1;
    }
    AUTO_FREE struct CMUnitTest *tests = memory_new(files.gl_pathc, sizeof *tests);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *name = basename(files.gl_pathv[i]);
        tests[i] = (struct CMUnitTest){name, gets_the_verdict_in_its_name, NULL, NULL, name};
    }
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    void *state = NULL;
    fixture_open_judge(&state);
    judge = state;
    int failed = _cmocka_run_group_tests("cases", tests, files.gl_pathc, NULL, NULL);
    fixture_close_judge(&state);
    globfree(&files);
    return failed;
}
