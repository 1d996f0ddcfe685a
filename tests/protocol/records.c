// Jobs and results, to and from JSON.
#include <glob.h>

#include "base/file.h"
#include "protocol/job.h"
#include "tests/records.h"

static struct error err;

static cJSON *read_json(const char *path)
{
    AUTO_BUFFER struct buffer text = {0};
    cJSON *json = NULL;
    assert_ok(file_read(path, &text, &err) && json_parse(text.data, text.bytes, &json, &err), err);
    return json;
}

static void assert_prints_as(const char *given, const char *expected)
{
    AUTO_JSON cJSON *json = cJSON_Parse(given);
    struct result result = {0};
    assert_ok(result_from_json(json, &result, &err), err);
    AUTO_JSON cJSON *printed = take_as_json(&result_type, &result);
    AUTO_FREE char *text = json_print(printed);
    assert_string_equal(text, expected ?: given);
}

static void results_that_a_gpu_gave_come_back_whole(NO_STATE)
{
    glob_t files;
    assert_int_equal(glob("tests/inspection/recorded/*.json", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        AUTO_JSON cJSON *recorded = read_json(files.gl_pathv[i]);
        struct result result = {0};
        assert_ok(result_from_json(recorded, &result, &err), err);
        AUTO_JSON cJSON *printed = take_as_json(&result_type, &result);
        if (!cJSON_Compare(recorded, printed, true)) {
            fail_msg("%s has changed", files.gl_pathv[i]);
        }
    }
    globfree(&files);
}

static void a_zero_that_was_given_is_kept_apart_from_none(NO_STATE)
{
    assert_prints_as("{\"verdict\":\"accepted\"}", NULL);
    assert_prints_as(
        "{\"verdict\":\"accepted\",\"ranked\":false,\"stdout\":\"\",\"exit_code\":0,\"advice\":[]}",
        NULL);
    assert_prints_as("{\"verdict\":\"accepted\",\"time_us\":null}", "{\"verdict\":\"accepted\"}");
}

static void what_a_later_release_adds_is_passed_over(NO_STATE)
{
    assert_prints_as("{\"verdict\":\"accepted\",\"new\":[1],\"advice\":[{\"kind\":\"new\",\"line\":"
                     "3,\"text\":\"a\"}]}",
                     "{\"verdict\":\"accepted\",\"advice\":[{\"line\":3,\"text\":\"a\"}]}");
}

static void a_bad_member_is_named(NO_STATE)
{
    static const char *const rows[][2] = {
        {"[]", "must be an object"},
        {"{}", "\"verdict\": is missing"},
        {"{\"verdict\":\"fine\"}", "\"verdict\": there is no \"fine\""},
        {"{\"verdict\":\"accepted\",\"time_us\":\"1\"}", "\"time_us\": must be a number"},
        {"{\"verdict\":\"accepted\",\"time_us\":1e999}", "\"time_us\": must be a number"},
        {"{\"verdict\":\"accepted\",\"notes\":[\"a\",2]}", "\"notes\": must be a string"},
        {"{\"verdict\":\"accepted\",\"timings\":[{\"rounds\":1.5}]}",
         "\"timings\": \"rounds\": must be a whole number"},
        {"{\"verdict\":\"accepted\",\"check\":{\"findings\":[{\"block\":[1,2,3,4]}]}}",
         "\"block\": must be an array of three"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        AUTO_JSON cJSON *json = cJSON_Parse(rows[i][0]);
        AUTO_RESULT struct result result = {0};
        assert_false(result_from_json(json, &result, &err));
        assert_contains(err.message, rows[i][1]);
    }
}

static void text_that_is_not_utf8_is_printed_as_utf8(NO_STATE)
{
    struct result result = {0};
    result_say(&result, "caf\xe9");
    AUTO_JSON cJSON *json = take_as_json(&result_type, &result);
    assert_string_equal(json_string_or(json, "message", ""), "caf\xef\xbf\xbd");
}

static void a_job_is_the_same_after_its_message(NO_STATE)
{
    static const char *const messages[] = {
        "{\"type\":\"job\",\"id\":7,\"kind\":\"submit\",\"problem\":\"sum\",\"source\":\"\"}",
        "{\"type\":\"job\",\"id\":7,\"kind\":\"run\",\"problem\":\"sum\",\"source\":\"a\","
        "\"sizes\":{\"N\":3}}",
        "{\"type\":\"job\",\"id\":7,\"kind\":\"play\",\"source\":\"a\",\"arguments\":[\"\"],"
        "\"debug\":false}",
    };
    for (size_t i = 0; i < ARRAY_COUNT(messages); i++) {
        AUTO_JSON cJSON *given = cJSON_Parse(messages[i]);
        AUTO_JOB struct job job = {0};
        assert_ok(job_from_json(given, &job, &err), err);
        AUTO_JSON cJSON *sent = job_message(&job, 7);
        assert_true(cJSON_Compare(given, sent, true));
    }
}

static void the_api_names_every_kind_of_job(NO_STATE)
{
    AUTO_JSON cJSON *api = read_json("docs/openapi.json");
    const cJSON *names = json_member(
        json_member(json_member(json_member(api, "components"), "schemas"), "Kind"), "enum");
    assert_int_equal(cJSON_GetArraySize(names), JOB_KIND_COUNT);
    for (const cJSON *name = names->child; name; name = name->next) {
        assert_true(job_kind_parse(name->valuestring, &(enum job_kind){JOB_SUBMIT}));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_that_a_gpu_gave_come_back_whole),
        cmocka_unit_test(a_zero_that_was_given_is_kept_apart_from_none),
        cmocka_unit_test(what_a_later_release_adds_is_passed_over),
        cmocka_unit_test(a_bad_member_is_named),
        cmocka_unit_test(text_that_is_not_utf8_is_printed_as_utf8),
        cmocka_unit_test(a_job_is_the_same_after_its_message),
        cmocka_unit_test(the_api_names_every_kind_of_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
