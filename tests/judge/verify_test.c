// `problem verify` must object to the faults that it exists to rule out.
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "judge/verify.h"
#include "tests/judge/fixture.h"
#include "tests/records.h"
#include "tests/scratch.h"

// A sum, whose tolerance and written answer the test chooses. Its inputs are all about 1.
static cJSON *verify_sum(struct judge *judge, const char *tolerance, const char *answer)
{
    AUTO_SCRATCH char *root = scratch_new();
    AUTO_FREE char *folder = string_format("%s/total", root);
    AUTO_FREE char *json = string_format(
        "{\"format\": 1, \"title\": \"Total\", \"difficulty\": \"easy\", \"tags\": [\"reduction\"],"
        " \"hints\": [\"Add.\", \"Again.\"], \"arguments\": ["
        "{\"name\": \"x\", \"type\": \"float\", \"role\": \"input\", \"about\": \"the terms\","
        " \"shape\": [\"N\"], \"min\": 1, \"max\": 2},"
        "{\"name\": \"y\", \"type\": \"float\", \"role\": \"output\", \"about\": \"the sum\","
        " \"shape\": [1], \"tolerance\": %s},"
        "{\"name\": \"N\", \"type\": \"int\", \"role\": \"size\", \"about\": \"the length\","
        " \"min\": 1, \"max\": 4000}],"
        " \"ranked\": [{\"N\": 4000}], \"bytes\": \"4 * N\", \"operations\": \"N\","
        " \"examples\": [{\"scalars\": {\"N\": 2}, \"inputs\": {\"x\": [1, 2]},"
        " \"outputs\": {\"y\": [%s]}}]}",
        tolerance, answer);
    scratch_write(folder, "problem.json", json);
    scratch_write(folder, "statement.md", "Add them up.\n");
    scratch_write(folder, "reference.cu",
                  "#include \"reference.cuh\"\n"
                  "void reference(const float *x, Real *y, int N) {\n"
                  "    each(1, [=] __device__(long) { for (int i = 0; i < N; i++) *y += x[i]; });\n"
                  "}\n");
    scratch_write(folder, "solutions/drops-one.accepted.cu",
                  "__global__ void add(const float *x, float *y, int N) {\n"
                  "    *y = 0; for (int i = N > 2000; i < N; i++) *y += x[i];\n"
                  "}\n"
                  "void solve(const float *x, float *y, int N) { add<<<1, 1>>>(x, y, N); }\n");
    AUTO_PROBLEM struct problem *problem = NULL;
    struct error err;
    assert_ok(problem_load(folder, &problem, &err), err);
    return AS_JSON(verification, verify_problem(judge->first_slot, problem,
                                                &(struct verify_settings){.passes = 1, .seed = 1}));
}

static void assert_findings(cJSON *made, const char *const *present, const char *const *absent)
{
    AUTO_JSON cJSON *report = made;
    AUTO_FREE char *findings = json_print(json_member(report, "findings"));
    assert_false(json_bool_or(report, "passed", true));
    for (; *present; present++) {
        assert_contains(findings, *present);
    }
    for (; absent && *absent; absent++) {
        assert_null(strstr(findings, *absent));
    }
}

#define LIST(...) ((const char *[]){__VA_ARGS__, NULL})

static void tolerance_above_the_values_lets_forgeries_pass(void **state)
{
    assert_findings(verify_sum(*state, "1.5", "3"),
                    LIST("zeros in y passes", "one element of y off", "the previous round's y",
                         "a thirty-second of x", "no NAME.wrong_answer.cu"),
                    LIST("untouched"));
}

static void tolerance_that_hides_one_term_is_found(void **state)
{
    assert_findings(verify_sum(*state, "0.0008", "3"),
                    LIST("ignoring the last element of x passes", "drops-one uses"),
                    LIST("zeros", "thirty-second", "previous"));
}

static void reference_must_give_the_written_answer(void **state)
{
    assert_findings(verify_sum(*state, "0.0008", "4"),
                    LIST("is written as 4, but the reference gives 3"), NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tolerance_above_the_values_lets_forgeries_pass),
        cmocka_unit_test(tolerance_that_hides_one_term_is_found),
        cmocka_unit_test(reference_must_give_the_written_answer),
    };
    return cmocka_run_group_tests(tests, fixture_open_judge, fixture_close_judge);
}
