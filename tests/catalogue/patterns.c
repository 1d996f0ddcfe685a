#include "base/memory.h"
#include "catalogue/written.h"
#include "tests/catalogue/fixture.h"

enum {
    INPUT,
    ELEMENTS = 3000,
};

static void add_patterns(const struct fixture *fixture, const char *patterns)
{
    AUTO_FREE char *members = string_format("'patterns': [%s], 'examples'", patterns);
    fixture_edit(fixture, "problem.json", "'examples'", members);
}

static struct problem *load_with_input(const struct fixture *fixture, const char *input)
{
    AUTO_FREE char *pattern = string_format(
        "{'name': 'odd data', 'scalars': {'N': %d}, 'inputs': {'input': %s}}", ELEMENTS, input);
    add_patterns(fixture, pattern);
    return fixture_load(fixture);
}

static const struct problem_case *find_pattern(const struct problem *problem)
{
    size_t found = 0;
    while (!problem->cases[found].pattern) {
        assert_true(++found < problem->case_count);
    }
    return &problem->cases[found];
}

static void each_mistake_names_its_field(NO_STATE)
{
    static const char *const mistakes[][2] = {
        {"7", "patterns[0]: expected an object"},
        {"{'scalars': {'N': 9}, 'inputs': {'input': 0}}", "patterns[0]: \"name\" is missing"},
        {"{'name': 'a\\\\', 'scalars': {'N': 9}, 'inputs': {'input': 0}}",
         "\"name\" must be up to 40 letters, digits, spaces and hyphens"},
        {"{'name': 'a', 'scalars': {'N': 9}, 'inputs': {'input': 0}},"
         "{'name': 'a', 'scalars': {'N': 8}, 'inputs': {'input': 1}}",
         "patterns[1]: \"name\" is that of an earlier pattern"},
        {"{'name': 'a', 'scalars': {}, 'inputs': {'input': 0}}", "scalars: \"N\" is missing"},
        {"{'name': 'a', 'scalars': {'N': 9}, 'inputs': {}}", "\"inputs\" is empty"},
        {"{'name': 'a', 'scalars': {'N': 9}, 'inputs': {'output': 0}}",
         "inputs: \"output\" does not belong here; these do: input"},
        {"{'name': 'a', 'scalars': {'N': 9}, 'inputs': {'input': 'tied'}}",
         "\"input\" has a bad formula of the scalars, \"tied\""},
        {"{'name': 'a', 'scalars': {'N': 9}, 'inputs': {'input': [1, 2]}}",
         "\"input\" must be a list of 9 values, but has 2"},
        {"{'name': 'a', 'scalars': {'N': 900}, 'inputs': {'input': 'i'}}",
         "\"input\" has 105, outside its range of -100 to 100, at index 105"},
        {"{'name': 'a', 'scalars': {'N': 9}, 'inputs': {'input': 'sqrt(3 - i)'}}",
         "\"input\" has something at index 4 that is no float"},
        {"{'name': 'a', 'scalars': {'N': 100001}, 'inputs': {'input': 0}}",
         "\"input\" has 100001 elements, and a pattern can write 100000"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(mistakes); i++) {
        void *fixture;
        fixture_set_up(&fixture);
        add_patterns(fixture, mistakes[i][0]);
        fixture_assert_refused(fixture, mistakes[i][1]);
        fixture_tear_down(&fixture);
    }
}

static void only_patterns_may_be_random(void **state)
{
    fixture_edit(*state, "problem.json", "[1, -2, 4]", "'uniform(0, 1)'");
    fixture_assert_refused(*state, "\"input\" has a random formula, \"uniform(0, 1)\"");
    fixture_edit(*state, "problem.json", "8 * N", "random(N)");
    fixture_assert_refused(*state, "\"bytes\" has a random formula");
}

static void a_pattern_adds_one_case_and_displaces_none(void **state)
{
    AUTO_PROBLEM struct problem *before = fixture_load(*state);
    add_patterns(*state, "{'name': 'all zero', 'scalars': {'N': 33}, 'inputs': {'input': 0}}");
    AUTO_PROBLEM struct problem *after = fixture_load(*state);
    assert_int_equal(after->case_count, before->case_count + 1);
    const struct problem_case *pattern = find_pattern(after);
    assert_string_equal(pattern->label, "N=33 (all zero)");
    assert_string_equal(pattern[-1].label, "N=33");
    assert_false(case_draws_inputs(after, pattern));
    assert_true(case_draws_inputs(after, pattern - 1));
    assert_string_not_equal(after->version, before->version);

    fixture_edit(*state, "problem.json", "all zero", "nothing");
    AUTO_PROBLEM struct problem *renamed = fixture_load(*state);
    assert_string_equal(renamed->version, after->version);
}

static void uniform_is_new_for_each_element_and_round(void **state)
{
    AUTO_PROBLEM struct problem *problem = load_with_input(*state, "'uniform(2, 5)'");
    AUTO_FREE double *first = fixture_written(problem, find_pattern(problem), INPUT, 1);
    AUTO_FREE double *again = fixture_written(problem, find_pattern(problem), INPUT, 1);
    AUTO_FREE double *other = fixture_written(problem, find_pattern(problem), INPUT, 2);
    int thirds[3] = {0};
    for (int i = 0; i < ELEMENTS; i++) {
        assert_true(first[i] >= 2 && first[i] < 5 && first[i] == again[i] && first[i] != other[i]);
        thirds[(int)first[i] - 2]++;
    }
    for (int i = 0; i < 3; i++) {
        assert_in_range(thirds[i], 900, 1100);
    }
}

static void random_follows_its_key_and_the_round(void **state)
{
    AUTO_PROBLEM struct problem *problem = load_with_input(*state, "'random(floor(i / 2))'");
    AUTO_FREE double *first = fixture_written(problem, find_pattern(problem), INPUT, 1);
    AUTO_FREE double *other = fixture_written(problem, find_pattern(problem), INPUT, 2);
    int rises = 0;
    for (int i = 2; i < ELEMENTS; i += 2) {
        assert_true(first[i] == first[i + 1] && first[i] != first[i - 1] && first[i] != other[i]);
        rises += first[i] > first[i - 1];
    }
    assert_in_range(rises, 700, 800);
}

static void a_formula_sees_the_parameters_of_its_round(void **state)
{
    AUTO_PROBLEM struct problem *problem = load_with_input(*state, "'factor'");
    AUTO_FREE double *values = fixture_written(problem, find_pattern(problem), INPUT, 7);
    struct instance instance;
    struct error err;
    assert_ok(instance_draw(problem, find_pattern(problem), 7, &instance, &err), err);
    assert_true(values[ELEMENTS - 1] == instance.arguments[2].value);
}

static void a_round_refuses_a_value_that_loading_did_not_sample(void **state)
{
    AUTO_PROBLEM struct problem *problem = load_with_input(*state, "'if(i == 1, 500, 0)'");
    struct instance instance;
    struct error err;
    assert_ok(instance_draw(problem, find_pattern(problem), 1, &instance, &err), err);
    struct written_input input = {problem, find_pattern(problem), &instance, 1, INPUT};
    AUTO_FREE double *values = NULL;
    assert_false(written_input_values(&input, &values, &err));
    assert_contains(err.message, "sample/problem.json: with N=3000 (odd data): \"input\" has 500");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_names_its_field),
        FIXTURE_TEST(only_patterns_may_be_random),
        FIXTURE_TEST(a_pattern_adds_one_case_and_displaces_none),
        FIXTURE_TEST(uniform_is_new_for_each_element_and_round),
        FIXTURE_TEST(random_follows_its_key_and_the_round),
        FIXTURE_TEST(a_formula_sees_the_parameters_of_its_round),
        FIXTURE_TEST(a_round_refuses_a_value_that_loading_did_not_sample),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
