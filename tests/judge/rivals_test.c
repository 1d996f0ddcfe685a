// What a solution is held against: other solutions, and its problem's vendor baseline.
#include "base/memory.h"
#include "tests/judge/fixture.h"

#define SOLUTION(problem, name) "problems/" problem "/solutions/" name ".cu"

static const cJSON *entry(const cJSON *result, int index)
{
    return cJSON_GetArrayItem(json_member(json_member(result, "comparison"), "entries"), index);
}

static cJSON *baseline(struct judge *judge, const char *slug)
{
    return fixture_judge(judge, slug, "", (struct job){.kind = JOB_BASELINE}, NULL);
}

static void the_emulator_has_no_times_to_compare(void **state)
{
    if (!((struct judge *)*state)->device.emulated) {
        skip();
    }
    struct job job = {.kind = JOB_COMPARE, .rivals = {(const char *[]){"rival"}, 1}};
    AUTO_JSON cJSON *compared = fixture_judge(*state, "sum", "first", job, NULL);
    assert_verdict(compared, "unsupported");
    AUTO_JSON cJSON *vendor = baseline(*state, "sum");
    assert_verdict(vendor, "unsupported");
    assert_contains(json_string_or(vendor, "message", ""), "emulator");
}

static void a_problem_may_have_no_baseline(void **state)
{
    AUTO_JSON cJSON *result = baseline(*state, "relu");
    assert_verdict(result, "unsupported");
    assert_contains(json_string_or(result, "message", ""), "relu has no baseline");
}

static void a_rival_that_fails_has_only_a_verdict(void **state)
{
    skip_without_gpu(*state);
    AUTO_FREE char *plain = fixture_read(SOLUTION("vector-add", "plain.accepted"));
    const char *lazy = "#include <cstdio>\nvoid solve(const float*, const float*, float*, int) { "
                       "puts(\"private\"); }";
    struct job job = {.kind = JOB_COMPARE,
                      .rivals = {(const char *[]){"private nonsense", lazy, plain}, 3}};
    AUTO_JSON cJSON *result = fixture_judge(*state, "vector-add", plain, job, NULL);
    assert_verdict(result, "accepted");
    assert_false(json_bool_or(result, "ranked", true));
    assert_string_equal(json_string_or(entry(result, 1), "verdict", ""), "compile_error");
    assert_string_equal(json_string_or(entry(result, 2), "verdict", ""), "wrong_answer");
    assert_int_equal(cJSON_GetArraySize(entry(result, 2)), 1);
    assert_true(json_number_or(entry(result, 0), "ratio", 0) == 1);
    assert_true(json_number_or(entry(result, 3), "time_us", 0) > 0);
    assert_true(json_number_or(entry(result, 3), "ratio_noise", 0) > 0);
    AUTO_FREE char *text = json_print(result);
    assert_null(strstr(text, "private"));
}

static void a_first_that_fails_is_compared_with_nothing(void **state)
{
    skip_without_gpu(*state);
    AUTO_FREE char *plain = fixture_read(SOLUTION("vector-add", "plain.accepted"));
    struct job job = {.kind = JOB_COMPARE, .rivals = {(const char *[]){plain}, 1}};
    AUTO_JSON cJSON *result = fixture_judge(
        *state, "vector-add", "void solve(const float*, const float*, float*, int) {}", job, NULL);
    assert_verdict(result, "wrong_answer");
    assert_null(json_member(result, "comparison"));
}

static void baselines_are_checked_and_timed_but_not_ranked(void **state)
{
    skip_without_gpu(*state);
    static const char *const wanted[][2] = {{"sum", "CUB"}, {"gemm-fp16", "cuBLAS"}};
    for (size_t i = 0; i < ARRAY_COUNT(wanted); i++) {
        AUTO_JSON cJSON *result = baseline(*state, wanted[i][0]);
        skip_unless(!strstr(json_string_or(result, "message", ""), "may be missing"));
        assert_verdict(result, "accepted");
        assert_string_equal(json_string_or(json_member(result, "baseline"), "name", ""),
                            wanted[i][1]);
        assert_true(json_number_or(result, "time_us", 0) > 0);
        assert_false(json_bool_or(result, "ranked", true));
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest any[] = {
        cmocka_unit_test(the_emulator_has_no_times_to_compare),
        cmocka_unit_test(a_problem_may_have_no_baseline),
    };
    const struct CMUnitTest gpu[] = {
        cmocka_unit_test(a_rival_that_fails_has_only_a_verdict),
        cmocka_unit_test(a_first_that_fails_is_compared_with_nothing),
        cmocka_unit_test(baselines_are_checked_and_timed_but_not_ranked),
    };
    return FIXTURE_MAIN(argc, argv, any, gpu);
}
