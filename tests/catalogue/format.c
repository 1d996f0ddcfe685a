#include "base/memory.h"
#include "tests/catalogue/fixture.h"

static const struct {
    const char *old;
    const char *replacement;
    const char *message;
} mistakes[] = {
    {"'format': 1,", "'format': 1,,", "problem.json: the JSON has a syntax error on line 2"},
    {"'format': 1", "'format': 2", "\"format\" must be 1"},
    {"'title'", "'titel'", "\"title\" is missing"},
    {"'tags'", "'tag'", "\"tag\" does not belong here; these do: format, title,"},
    {"'tags'", "'title': 'Again', 'tags'", "\"title\" is given twice"},
    {"'easy'", "'trivial'", "\"difficulty\" must be one of: easy, medium, hard"},
    {"['elementwise']", "[7]", "\"tags\" must hold text"},
    {"'name': 'output'", "'name': 'input'", "arguments[1] (input): \"name\" is that of an earlier"},
    {"'name': 'factor'", "'name': 'a); b('", "\"name\" must be a C identifier"},
    {"'type': 'int'", "'type': 'size_t'", "arguments[3] (N): \"type\" must be one of: float,"},
    {"'type': 'int'", "'type': 'float'", "\"type\" must be an integer type"},
    {", 'tolerance': 1e-6", " , 'floor': 1", "arguments[1] (output): \"tolerance\" is missing"},
    {"'tolerance': 1e-6", "'tolerance': '4 - N'", "(output): \"tolerance\" is -2.5e+07"},
    {"'drift': 0.3", "'drift': 0.6", "(input): \"drift\" must be a number from 0 to 0.45"},
    {"'drift': 0.3", "'zeroed': true", "(input): \"zeroed\" does not belong here"},
    {"'min': -100", "'min': 101", "\"min\" and \"max\" are 101 and 100"},
    {"['N'], 'tol", "['factor'], 'tol", "\"shape\" has a bad formula of the sizes, \"factor\""},
    {"['N'], 'tol", "['N / 2'], 'tol", "N=1: arguments[1] (output): \"shape\" has N / 2 = 0.5"},
    {"'max': 100000000", "'max': 'N + 1'", "the limits of N depend on each other in a circle"},
    {"'max': 100000000", "'max': 1e10", "the \"min\" or \"max\" of N does not fit int"},
    {"'min': 2,", "'choices': [3, 2],", "\"choices\" must be values of type float, rising"},
    {"'8 * N'", "'8 * n'", "\"bytes\" has a bad formula of the scalars, \"8 * n\": n is not"},
    {"[{'N': 25000000}]", "[   ]", "\"ranked\" must be a list of 1 to"},
    {"{'N': 25000000}", "{'N': 2e8}", "ranked[0]: N is 200000000, but must be at most 100000000"},
    {"{'N': 25000000}", "{'M': 5}", "ranked[0]: \"M\" is not a size or a parameter"},
    {"['N'], 'tol", "['N', 50], 'tol", "ranked[0]: checking N=25000000 takes 25.2 GB"},
    {"'factor': 2.5, 'N'", "  'N' ", "examples[0]: scalars: \"factor\" is missing"},
    {"'factor': 2.5, 'N'", "'factor': 1, 'N'", "scalars: factor is 1, but must be at least 2"},
    {"'N': 3}", "'N': 2.5}", "examples[0]: scalars: N is 2.5, which is no int"},
    {"'N': 3}", "'N': 0}", "examples[0]: scalars: with factor=2.5, N=0: arguments[0] (input)"},
    {"'N': 3}", "'N': 100000001}",
     "at most 100000000. Only an example whose arrays have up to 128"},
    {"[1, -2, 4]", "[1, -2]", "inputs: \"input\" must be a list of 3 values, but has 2"},
    {"[1, -2, 4]", "[1, -2, 400]", "\"input\" has 400, outside its range of -100 to 100"},
    {"[2.5, -5, 10]", "[2.5, null, 10]", "outputs: \"output\" has something at index 1"},
    {"'bytes'", "'counted': {'N': 1e7}, 'bytes'", "counted: N=10000000 is 24 times as much work"},
    {"'bytes'", "'counted': {'M': 5}, 'bytes'", "counted: \"M\" is not a size"},
    {"'bytes'", "'counted': [5], 'bytes'", "counted: "},
    {"'bytes'", "'reference': {'prepare': 1}, 'bytes'", "\"prepare\" must be true or false"},
};

static void each_mistake_names_its_field(NO_STATE)
{
    for (size_t i = 0; i < ARRAY_COUNT(mistakes); i++) {
        void *fixture;
        fixture_set_up(&fixture);
        fixture_edit(fixture, "problem.json", mistakes[i].old, mistakes[i].replacement);
        fixture_assert_refused(fixture, mistakes[i].message);
        fixture_tear_down(&fixture);
    }
}

static void mistakes_in_other_files_name_the_file(void **state)
{
    fixture_write(*state, "reference.cu", "//\nvoid review(int N) {}");
    fixture_assert_refused(*state, "\"review\" must be true, since reference.cu defines review()");
    fixture_write(*state, "solutions/fast.right.cu", "//");
    fixture_assert_refused(*state, "solutions/fast.right.cu: name it NAME.VERDICT.cu");
    fixture_write(*state, "reference.cu", "");
    fixture_assert_refused(*state, "reference.cu: the file is empty");
    fixture_write(*state, "statement.md", "caf\xe9");
    fixture_assert_refused(*state, "statement.md: save it as UTF-8");
}

static char *detail_text(const struct fixture *fixture)
{
    AUTO_PROBLEM struct problem *problem = fixture_load(fixture);
    AUTO_JSON cJSON *detail = problem_detail_json(problem);
    return json_print(detail);
}

static void files_saved_on_windows_give_the_same_problem(void **state)
{
    AUTO_FREE char *clean = detail_text(*state);
    fixture_edit(*state, "problem.json", "{\n", "\xef\xbb\xbf{\n");
    fixture_edit(*state, "statement.md", "Multiply", "\xef\xbb\xbfMultiply");
    fixture_edit(*state, "reference.cu", "#include", "\xef\xbb\xbf#include");
    fixture_edit(*state, "problem.json", "\n", "\r\n");
    fixture_edit(*state, "statement.md", "\n", "\r\n");
    fixture_edit(*state, "reference.cu", "\n", "\r\n");
    AUTO_FREE char *saved = detail_text(*state);
    assert_string_equal(saved, clean);
}

static bool edit_changes_version(const struct fixture *fixture, const char *file, const char *old,
                                 const char *replacement)
{
    AUTO_PROBLEM struct problem *before = fixture_load(fixture);
    fixture_edit(fixture, file, old, replacement);
    AUTO_PROBLEM struct problem *after = fixture_load(fixture);
    return strcmp(before->version, after->version) != 0;
}

static void version_follows_only_what_decides_verdicts(void **state)
{
    const char *json = "problem.json";
    assert_false(edit_changes_version(*state, json, "Scale a", "Stretch a"));
    assert_false(edit_changes_version(*state, json, "the vector", "the list"));
    assert_false(edit_changes_version(*state, json, "Round the", "Raise the"));
    assert_false(edit_changes_version(*state, json, "8 * N", "8*N"));
    assert_false(edit_changes_version(*state, json, "'min': 2, 'max': 10", "'max':1e1,'min':2"));
    assert_false(edit_changes_version(*state, "statement.md", "Multiply", "Scale"));
    assert_true(
        edit_changes_version(*state, json, "'bytes'", "'forbid_cub_and_thrust': true, 'bytes'"));
    assert_true(edit_changes_version(*state, json, "1e-6", "2e-6"));
    assert_true(edit_changes_version(*state, json, "25000000", "25000001"));
    assert_true(edit_changes_version(*state, json, "'tolerance'", "'zeroed': true, 'tolerance'"));
    assert_true(edit_changes_version(*state, "reference.cu", "* factor", "/ factor"));
}

static void a_baseline_needs_its_file_and_starts_no_new_board(void **state)
{
    AUTO_PROBLEM struct problem *before = fixture_load(*state);
    assert_null(before->baseline);
    fixture_edit(*state, "problem.json", "'ranked':", "'baseline': 'CUB', 'ranked':");
    fixture_assert_refused(*state, "baseline.cu");
    fixture_write(*state, "baseline.cu", "// CUB\r\n");
    AUTO_PROBLEM struct problem *after = fixture_load(*state);
    assert_string_equal(after->baseline, "CUB");
    assert_string_equal(after->baseline_source, "// CUB\n");
    assert_string_equal(after->version, before->version);
}

static void own_starter_is_shown_and_starts_no_new_board(void **state)
{
    AUTO_PROBLEM struct problem *before = fixture_load(*state);
    fixture_write(*state, "starter.cu", "\xef\xbb\xbf// Begin here.\r\n");
    AUTO_PROBLEM struct problem *after = fixture_load(*state);
    AUTO_JSON cJSON *detail = problem_detail_json(after);
    assert_string_equal(json_string_or(detail, "starter", ""), "// Begin here.\n");
    assert_string_equal(after->version, before->version);
}

static void easy_problem_starts_with_a_kernel_whose_names_are_free(void **state)
{
    fixture_edit(*state, "problem.json", "'factor'", "'blocks'");
    AUTO_PROBLEM struct problem *easy = fixture_load(*state);
    assert_contains(easy->starter,
                    "__global__ void sample_kernel(const float* input, float* output,");
    assert_contains(easy->starter,
                    "sample_kernel<<<blocks_, threads>>>(input, output, blocks, N);");
    fixture_edit(*state, "problem.json", "'easy'", "'medium'");
    AUTO_PROBLEM struct problem *medium = fixture_load(*state);
    assert_null(strstr(medium->starter, "__global__"));
    assert_string_equal(medium->version, easy->version);
}

static void example_below_the_limits_is_shown_but_is_no_case(void **state)
{
    fixture_edit(*state, "problem.json", "'min': 1, 'max'", "'min': 4096, 'step': 8, 'max'");
    AUTO_FREE char *detail = detail_text(*state);
    assert_contains(detail, "\"values\":[2.5,-5,10]}],\"outside_limits\":true}");
    AUTO_PROBLEM struct problem *problem = fixture_load(*state);
    assert_int_equal(problem->cases[0].kind, CASE_EXAMPLE);
    assert_string_equal(problem->cases[0].label, "N=4096");
    for (size_t i = 0; i < problem->case_count; i++) {
        assert_true(problem->cases[i].scalars[3] >= 4096);
    }
}

static void example_without_outputs_loads_and_is_not_shown(void **state)
{
    fixture_edit(*state, "problem.json", ",\n     'outputs': {'output': [2.5, -5, 10]}", "");
    AUTO_FREE char *detail = detail_text(*state);
    assert_contains(detail, "\"examples\":[]");
}

static void page_is_generated_from_the_rules(void **state)
{
    AUTO_FREE char *detail = detail_text(*state);
    assert_contains(detail, "solve(const float* input, float* output, float factor, int N)");
    assert_contains(detail, "[\"2 ≤ factor ≤ 10\",\"1 ≤ N ≤ 100,000,000\",\"-100 ≤ input[i] ≤");
    assert_contains(detail, "{\"name\":\"N\",\"min\":1,\"max\":100000000,\"ranked\":25000000}");
    assert_contains(detail, "{\"name\":\"output\",\"shape\":[3],\"values\":[2.5,-5,10]}");
}

static void huge_example_is_evaluated_on_demand_and_not_shown(void **state)
{
    fixture_edit(*state, "problem.json", "vector', 'shape': ['N'],\n", "x', 'shape': ['N', 999],");
    fixture_edit(*state, "problem.json", "25000000", "1000");
    fixture_edit(*state, "problem.json", "[1, -2, 4]", "'i % 7 + N'");
    AUTO_PROBLEM struct problem *problem = fixture_load(*state);
    assert_null(problem->cases[0].inputs[0]);
    AUTO_FREE double *values = fixture_written(problem, &problem->cases[0], 0, 0);
    assert_true(values[0] == 3 && values[2995] == 9);
    AUTO_FREE char *detail = detail_text(*state);
    assert_contains(detail, "\"examples\":[]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_names_its_field),
        FIXTURE_TEST(mistakes_in_other_files_name_the_file),
        FIXTURE_TEST(files_saved_on_windows_give_the_same_problem),
        FIXTURE_TEST(version_follows_only_what_decides_verdicts),
        FIXTURE_TEST(a_baseline_needs_its_file_and_starts_no_new_board),
        FIXTURE_TEST(own_starter_is_shown_and_starts_no_new_board),
        FIXTURE_TEST(easy_problem_starts_with_a_kernel_whose_names_are_free),
        FIXTURE_TEST(example_below_the_limits_is_shown_but_is_no_case),
        FIXTURE_TEST(example_without_outputs_loads_and_is_not_shown),
        FIXTURE_TEST(page_is_generated_from_the_rules),
        FIXTURE_TEST(huge_example_is_evaluated_on_demand_and_not_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
