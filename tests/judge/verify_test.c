// `problem verify` must object to the faults that it exists to rule out.
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "catalogue/catalogue.h"
#include "judge/verify.h"
#include "tests/judge/fixture.h"
#include "tests/records.h"
#include "tests/scratch.h"

static cJSON *verify_folder(struct judge *judge, const char *folder)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    struct error err;
    assert_ok(problem_load(folder, &problem, &err), err);
    return AS_JSON(verification, verify_problem(judge->first_slot, problem,
                                                &(struct verify_settings){.passes = 1, .seed = 1}));
}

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
    return verify_folder(judge, folder);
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
                         "a thirty-second of x", "Lower its", "guessable", "drift", "partly_read",
                         "no NAME.wrong_answer.cu"),
                    LIST("untouched"));
}

static void tolerance_that_hides_one_term_is_found(void **state)
{
    assert_findings(
        verify_sum(*state, "0.0008", "3"),
        LIST("ignoring the last element of x passes", "spike", "drops-one uses", "times as large"),
        LIST("zeros", "thirty-second", "previous"));
}

static void assert_member(const cJSON *report, const char *key, const char *part)
{
    AUTO_FREE char *text = json_print(json_member(report, key));
    assert_contains(text, part);
}

static void reference_must_give_the_written_answer(void **state)
{
    cJSON *report = verify_sum(*state, "0.0008", "4");
    assert_member(report, "answers",
                  "{\"example\":0,\"case_name\":\"N=2\",\"outputs\":{\"y\":[3]}}");
    assert_findings(report, LIST("is written as 4, but the reference gives 3"),
                    LIST("judge_error"));
}

// Its example is below the limits, its output is e5m2, it has a starter, and it forbids CUB.
static void ported_operator_agrees_with_numpy_and_pytorch(void **state)
{
    AUTO_FREE char *folder = path_of_shared("test-problems/add-norm-fp8");
    AUTO_JSON cJSON *report = verify_folder(*state, folder);
    const struct judge *judge = *state;
    // A GPU finds it too small to time.
    for (const cJSON *finding = json_member(report, "findings")->child; finding;
         finding = finding->next) {
        assert_contains(finding->valuestring, judge->device.emulated ? "no finding" : "\"ranked\"");
    }
    assert_member(report, "saved_cases", "\"eps=1e-06, rows=6, hidden=32\",\"passed\":true");
    assert_member(report, "saved_cases", "\"eps=50, rows=3, hidden=20\",\"passed\":true");
    assert_member(report, "solutions", "{\"name\":\"starter\",\"verdict\":\"wrong_answer\"");
}

// Its bfloat16 sums are the statement's, and a change in their last bit can tip an e5m2 result.
static void truncated_output_is_not_blamed_on_precision(void **state)
{
    AUTO_FREE char *folder = path_of_shared("test-problems");
    AUTO_FREE char *source =
        fixture_read("test-problems/add-norm-fp8/solutions/truncates.wrong_answer.cu");
    AUTO_PROBLEM struct problem *problem = NULL;
    struct error err;
    assert_ok(catalogue_load_one(folder, "add-norm-fp8", &problem, &err), err);
    struct job job = {.problem = problem,
                      .source = source,
                      .source_bytes = strlen(source),
                      .seed = 179266892760493};
    AUTO_JSON cJSON *judged = AS_JSON(result, judge_run(*state, &job, NULL));
    assert_verdict(judged, "wrong_answer");
    job.kind = JOB_EXAMINE;
    job.judged = judged;
    AUTO_JSON cJSON *found = AS_JSON(result, judge_run(*state, &job, NULL));
    assert_string_equal(json_string_or(json_member(found, "cause"), "kind", ""), "wrong_value");
}

// Copies one of the ported operator's files, with `old` replaced.
static void copy_changed(const char *folder, const char *name, const char *old, const char *new)
{
    AUTO_FREE char *path = string_format("test-problems/add-norm-fp8/%s", name);
    AUTO_FREE char *text = fixture_read(path);
    const char *at = strstr(text, old);
    assert_non_null(at);
    AUTO_FREE char *changed =
        string_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
    scratch_write(folder, name, changed);
}

static void saved_case_shows_a_reference_that_forgot_epsilon(void **state)
{
    AUTO_SCRATCH char *root = scratch_new();
    AUTO_FREE char *folder = string_format("%s/forgetful", root);
    copy_changed(folder, "statement.md", "", "");
    copy_changed(folder, "reference.cu", "hidden), eps)", "hidden), 0)");
    copy_changed(folder, "problem.json", "\"examples\": [",
                 "\"examples\": [{\"scalars\": {\"eps\": 1e-6, \"rows\": 1, \"hidden\": 2}, "
                 "\"inputs\": {\"x\": [1, -2], \"residual\": [0, 0], \"weight\": [1, 1]}},");
    AUTO_FREE char *plain = fixture_read("test-problems/add-norm-fp8/solutions/plain.accepted.cu");
    scratch_write(folder, "starter.cu", plain);
    AUTO_FREE char *saved = path_of_shared("test-problems/add-norm-fp8/saved");
    AUTO_FREE char *link = string_format("%s/saved", folder);
    assert_int_equal(symlink(saved, link), 0);

    cJSON *report = verify_folder(*state, folder);
    assert_member(report, "answers", "{\"residual\":[[1,-2]],\"out\":[[28672,-57344]],\"scale\":[");
    assert_findings(report,
                    LIST("saved/torch.safetensors differs from the reference in ",
                         "examples[0] has no", "starter.cu is accepted as it is"),
                    LIST("saved/numpy", "examples[1]"));
}

// One of conv1d's arguments is named `kernel`.
static void generated_starter_compiles_cleanly_and_is_wrong(void **state)
{
    AUTO_FREE char *folder = path_of_shared("problems/conv1d");
    AUTO_PROBLEM struct problem *problem = NULL;
    struct error err;
    assert_ok(problem_load(folder, &problem, &err), err);
    assert_contains(problem->starter, "<<<");
    AUTO_JSON cJSON *result =
        fixture_judge(*state, "conv1d", problem->starter, (struct job){0}, NULL);
    assert_verdict(result, "wrong_answer");
    assert_null(json_member(result, "compiler_output"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tolerance_above_the_values_lets_forgeries_pass),
        cmocka_unit_test(tolerance_that_hides_one_term_is_found),
        cmocka_unit_test(reference_must_give_the_written_answer),
        cmocka_unit_test(ported_operator_agrees_with_numpy_and_pytorch),
        cmocka_unit_test(truncated_output_is_not_blamed_on_precision),
        cmocka_unit_test(saved_case_shows_a_reference_that_forgot_epsilon),
        cmocka_unit_test(generated_starter_compiles_cleanly_and_is_wrong),
    };
    return cmocka_run_group_tests(tests, fixture_open_judge, fixture_close_judge);
}
