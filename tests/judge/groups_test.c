// With `every_case`, a failure does not end the judging, and each group says how much of it passed.
#include "base/memory.h"
#include "tests/judge/fixture.h"

// A solution of `reverse`, with `first` at the start of solve, and launched with `blocks`.
static cJSON *judge_reverse(struct judge *judge, const char *first, const char *blocks)
{
    AUTO_FREE char *source = string_format(
        "__global__ void swap_pairs(float *a, int n) {\n"
        "    int i = blockIdx.x * 1024 + threadIdx.x;\n"
        "    if (i < n / 2) { float t = a[i]; a[i] = a[n - 1 - i]; a[n - 1 - i] = t; }\n"
        "}\n"
        "extern \"C\" void solve(float *input, int N) {\n"
        "    %s\n"
        "    swap_pairs<<<%s, 1024>>>(input, N);\n"
        "}\n",
        first, blocks);
    return fixture_judge(judge, "reverse", source,
                         (struct job){.kind = JOB_SUBMIT, .every_case = true}, NULL);
}

#define ENOUGH_BLOCKS "N / 2048 + 1"

static const cJSON *cases_of(const cJSON *result)
{
    return json_member(result, "cases");
}

static int count(const cJSON *result, const char *group, const char *member)
{
    const cJSON *found = json_member(json_member(cases_of(result), "groups"), group);
    assert_non_null(found);
    return json_member(found, member)->valueint;
}

static int failures(const cJSON *result, const char *group)
{
    assert_true(count(result, group, "total") > 0);
    return count(result, group, "total") - count(result, group, "passed");
}

static bool has_speed(const cJSON *result)
{
    return json_member(result, "cost") || json_member(result, "time_us");
}

static void right_solution_passes_every_group(void **state)
{
    AUTO_JSON cJSON *result = judge_reverse(*state, "", ENOUGH_BLOCKS);
    assert_verdict(result, "accepted");
    assert_int_equal(
        failures(result, "small") + failures(result, "edges") + failures(result, "large"), 0);
}

static void crash_at_the_least_size_fails_only_the_edges(void **state)
{
    AUTO_JSON cJSON *result =
        judge_reverse(*state, "if (N == 1) { input -= 1 << 28; N = 2; }", ENOUGH_BLOCKS);
    assert_verdict(result, "runtime_error");
    assert_contains(json_string_or(result, "message", ""), "N=1:");
    assert_int_equal(failures(result, "edges"), 1);
    assert_int_equal(failures(result, "small") + failures(result, "large"), 0);
    assert_true(has_speed(result));
    assert_false(json_bool_or(result, "ranked", false));
}

static void one_block_fails_every_large_case(void **state)
{
    AUTO_JSON cJSON *result = judge_reverse(*state, "", "1");
    assert_verdict(result, "wrong_answer");
    assert_int_equal(failures(result, "small") + failures(result, "edges"), 0);
    assert_int_equal(count(result, "large", "passed"), 0);
    assert_false(has_speed(result));
}

static void failure_at_the_ranked_size_alone_is_counted(void **state)
{
    struct judge *judge = *state;
    bool hurried = judge->hurried;
    judge->hurried = false;
    AUTO_JSON cJSON *result = judge_reverse(judge, "if (N == 25000000) N--;", ENOUGH_BLOCKS);
    judge->hurried = hurried;
    assert_verdict(result, "wrong_answer");
    assert_int_equal(failures(result, "large"), 1);
}

static void answer_to_the_example_passes_no_group(void **state)
{
    AUTO_JSON cJSON *result = judge_reverse(
        *state,
        "float known[] = {5, 4, 3, 2, 1};"
        "cudaMemcpy(input, known, 4 * (N < 5 ? N : 5), cudaMemcpyHostToDevice); return;",
        "1");
    assert_verdict(result, "wrong_answer");
    assert_int_equal(json_member(cases_of(result), "passed")->valueint, 1);
    assert_int_equal(count(result, "small", "passed") + count(result, "edges", "passed") +
                         count(result, "large", "passed"),
                     0);
}

static void cases_beyond_the_time_count_as_failed(void **state)
{
    struct judge *judge = *state;
    struct job_time usual = judge->job_time;
    judge->job_time.host_limit_ms = 1000;
    AUTO_JSON cJSON *result = judge_reverse(judge, "for (volatile int n = N; n < 4;) {}", "1");
    judge->job_time = usual;
    assert_verdict(result, "time_limit");
    assert_int_equal(count(result, "small", "passed") + count(result, "large", "passed"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_solution_passes_every_group),
        cmocka_unit_test(crash_at_the_least_size_fails_only_the_edges),
        cmocka_unit_test(one_block_fails_every_large_case),
        cmocka_unit_test(failure_at_the_ranked_size_alone_is_counted),
        cmocka_unit_test(answer_to_the_example_passes_no_group),
        cmocka_unit_test(cases_beyond_the_time_count_as_failed),
    };
    return cmocka_run_group_tests(tests, fixture_open_judge, fixture_close_judge);
}
