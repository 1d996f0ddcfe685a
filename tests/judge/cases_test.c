// Judges every file of tests/cases.
#include <glob.h>
#include <libgen.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/paths.h"
#include "tests/judge/fixture.h"

#define SAYS "// Says: "
#define IN_FULL "// Needs the full large case."

static struct judge *judge;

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
    char *says = strstr(source, SAYS);
    if (says) {
        says[strcspn(says, "\r\n")] = '\0';
        assert_contains(json_string_or(result, "message", ""), says + strlen(SAYS));
    }
    assert_int_equal(json_bool_or(result, "ranked", false), accepted);
    assert_int_equal(json_member(result, "time_us") != NULL, accepted && !judge->device.emulated);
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
