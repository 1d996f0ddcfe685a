// The real tools, on a real GPU.
#include "base/memory.h"
#include "protocol/result.h"
#include "tests/judge/fixture.h"

// Skips the test where this machine cannot run the tool, once the result has said so.
static cJSON *run_tool(struct judge *judge, enum job_kind kind, const char *slug, const char *file,
                       const char *sizes)
{
    char *source = fixture_read(file);
    cJSON *chosen = sizes ? cJSON_Parse(sizes) : NULL;
    cJSON *result =
        fixture_judge(judge, slug, source, (struct job){.kind = kind, .sizes = chosen}, NULL);
    cJSON_Delete(chosen);
    memory_free_at(&source);
    const char *message = json_string_or(result, "message", "");
    if (judge->device.emulated || strstr(message, "operator can")) {
        assert_verdict(result, "unsupported");
        print_message("%s\n", message);
        cJSON_Delete(result);
        result = NULL;
    }
    skip_unless(result != NULL);
    return result;
}

static void assert_has(const cJSON *result, const char *member, const char *part)
{
    assert_non_null(json_member(result, member));
    AUTO_FREE char *text = json_print(json_member(result, member));
    assert_contains(text, part);
    assert_null(strstr(text, "incomplete"));
}

static void the_emulator_says_what_to_use_instead(void **state)
{
    if (!((struct judge *)*state)->device.emulated) {
        skip();
    }
    for (enum job_kind kind = JOB_PROFILE; kind <= JOB_CHECK; kind++) {
        AUTO_JSON cJSON *result =
            fixture_judge(*state, "sum", "x", (struct job){.kind = kind}, NULL);
        assert_verdict(result, "unsupported");
        assert_contains(json_string_or(result, "message", ""), "needs a GPU");
        assert_contains(json_string_or(result, "message", ""), "warpjudge export");
    }
}

static void a_profile_finds_bank_conflicts_and_has_the_report_with_the_source(void **state)
{
    AUTO_JSON cJSON *result =
        run_tool(*state, JOB_PROFILE, "transpose",
                 "problems/transpose/solutions/ladder-2-shared-tile.accepted.cu",
                 "{\"rows\": 4096, \"cols\": 4096}");
    assert_verdict(result, "accepted");
    assert_has(result, "advice", "[{\"kind\":\"bank_conflicts\",\"line\":10,");
    assert_has(result, "profile", "\"passes\":{\"actual\":16777216,\"ideal\":524288,");
    assert_int_equal(cJSON_GetArraySize(json_member(json_member(result, "profile"), "kernels")), 1);
    AUTO_BUFFER struct buffer report = {0};
    struct error err;
    assert_ok(attachment_decode(json_string_or(result, "attachment", ""), &report, &err), err);
    assert_non_null(memmem(buffer_text(&report), report.bytes, "tile[x][y]", strlen("tile[x][y]")));
}

static void memcheck_sees_a_read_just_past_an_argument(void **state)
{
    AUTO_JSON cJSON *result = run_tool(*state, JOB_CHECK, "vector-add",
                                       "test-tools/vector-add.reads-past.cu", "{\"N\": 255}");
    assert_verdict(result, "accepted");
    assert_has(result, "check", "\"line\":4,\"thread\":[255,0,0],\"block\":[0,0,0],\"count\":1,");
    assert_has(result, "advice", "A[255], where A has 255 elements");
}

static void memcheck_sees_a_write_just_past_an_allocation(void **state)
{
    AUTO_JSON cJSON *result =
        run_tool(*state, JOB_CHECK, "vector-add",
                 "test-cases/vector-add.overruns-scratch.runtime_error.cu", NULL);
    assert_verdict(result, "runtime_error");
    assert_has(result, "check", "On line 5, thread 1 of block 0 writes 4 bytes at byte 4 of");
}

static void racecheck_names_both_lines_and_threads(void **state)
{
    AUTO_JSON cJSON *result =
        run_tool(*state, JOB_CHECK, "sum", "test-tools/sum.no-barriers.cu", "{\"N\": 100}");
    assert_has(result, "check", "{\"kind\":\"race\",\"line\":7,\"other_line\":9,\"thread\":[");
}

static void a_right_solution_has_no_findings_whatever_memory_it_uses(void **state)
{
    AUTO_JSON cJSON *result = run_tool(*state, JOB_CHECK, "vector-add",
                                       "test-tools/vector-add.takes-detours.cu", "{\"N\": 1001}");
    assert_verdict(result, "accepted");
    assert_has(result, "check", "{\"name\":\"memcheck\",\"cases\":1,\"findings\":0,");
    assert_has(result, "check", "{\"name\":\"racecheck\",\"cases\":1,\"findings\":0,");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest any[] = {
        cmocka_unit_test(the_emulator_says_what_to_use_instead),
    };
    const struct CMUnitTest gpu[] = {
        cmocka_unit_test(a_right_solution_has_no_findings_whatever_memory_it_uses),
        cmocka_unit_test(racecheck_names_both_lines_and_threads),
        cmocka_unit_test(a_profile_finds_bank_conflicts_and_has_the_report_with_the_source),
        cmocka_unit_test(memcheck_sees_a_read_just_past_an_argument),
        cmocka_unit_test(memcheck_sees_a_write_just_past_an_allocation),
    };
    return FIXTURE_MAIN(argc, argv, any, gpu);
}
