#include <math.h>

#include "catalogue/instance.h"
#include "tests/catalogue/fixture.h"

enum {
    X,
    WIDTH,
    HEADS,
    ROWS,
    WINDOW,
    GROUP,
    FILLED,
    LAST,
    FIRST,
};

// Each kind of limit at once, with arguments that depend on later ones.
static struct problem *load_entangled(const struct fixture *fixture)
{
    fixture_define(
        fixture,
        "'arguments': ["
        "{'name': 'x', 'type': 'half', 'role': 'in_place', 'about': '.', 'tolerance': 2e-3,"
        " 'shape': ['rows', 'heads', 'width / heads'],"
        " 'min': 2, 'max': 6, 'drift': 0.25, 'shrink': 0.5, 'spike': 100},"
        "{'name': 'width', 'type': 'int', 'role': 'size', 'about': '.',"
        " 'min': 'heads', 'max': '128 * heads', 'step': 'heads'},"
        "{'name': 'heads', 'type': 'int', 'role': 'size', 'about': '.', 'min': 1, 'max': 16},"
        "{'name': 'rows', 'type': 'int', 'role': 'size', 'about': '.', 'min': 1, 'max': 50000},"
        "{'name': 'window', 'type': 'int', 'role': 'size', 'about': '.',"
        " 'min': 1, 'max': 'min(rows, 300)', 'step': 2},"
        "{'name': 'group', 'type': 'int', 'role': 'size', 'about': '.', 'choices': [2, 32, 64]},"
        "{'name': 'filled', 'type': 'int', 'role': 'size', 'about': '.', 'value': 'ceil(rows/3)'},"
        "{'name': 'last', 'type': 'int', 'role': 'parameter', 'about': '.',"
        " 'min': 'first', 'max': 'rows - 1'},"
        "{'name': 'first', 'type': 'int', 'role': 'parameter', 'about': '.',"
        " 'min': 0, 'max': 'rows - 1', 'draw_max': 3}],"
        "'bytes': '4 * rows * width', 'operations': 'rows * width',"
        "'ranked': [{'width': 512, 'heads': 8, 'rows': 20000, 'window': 65, 'group': 32}],"
        "'examples': [{'scalars': {'width': 1, 'heads': 1, 'rows': 1, 'window': 1, 'group': 2,"
        " 'first': 0, 'last': 0}, 'inputs': {'x': [3]}, 'outputs': {'x': ['-inf']}}]");
    return fixture_load(fixture);
}

static void assert_has_edge(const struct problem *problem, size_t size, double value)
{
    for (size_t i = 0; i < problem->case_count; i++) {
        if (problem->cases[i].kind == CASE_EDGE && problem->cases[i].scalars[size] == value) {
            return;
        }
    }
    fail_msg("no edge has %s=%g", problem->arguments[size].name, value);
}

static void one_size_gets_every_boundary(void **state)
{
    static const double sizes[] = {1,   3,    4,    5,    31,    33,     255,     256,
                                   257, 1023, 1025, 4099, 20011, 100003, 1000003, 24999999};
    AUTO_PROBLEM struct problem *problem = fixture_load(*state);
    for (size_t i = 0; i < ARRAY_COUNT(sizes); i++) {
        assert_has_edge(problem, 3, sizes[i]);
    }
}

static void entangled_sizes_reach_their_limits_and_keep_to_them(void **state)
{
    AUTO_PROBLEM struct problem *problem = load_entangled(*state);
    for (size_t i = 0; i < problem->case_count; i++) {
        const double *is = problem->cases[i].scalars;
        assert_true(fmod(is[WIDTH], is[HEADS]) == 0 && is[WIDTH] <= 128 * is[HEADS]);
        assert_true(fmod(is[WINDOW], 2) == 1 && is[WINDOW] <= is[ROWS]);
        assert_true(is[GROUP] == 2 || is[GROUP] == 32 || is[GROUP] == 64);
        assert_true(is[FILLED] == ceil(is[ROWS] / 3));
    }
    assert_has_edge(problem, WINDOW, 255);
    assert_has_edge(problem, WINDOW, 257);
    assert_has_edge(problem, WINDOW, 299);
    assert_has_edge(problem, WIDTH, 2048);
    assert_has_edge(problem, HEADS, 16);
    assert_has_edge(problem, ROWS, 50000);
    assert_has_edge(problem, GROUP, 64);
}

static void rounds_vary_within_the_stated_ranges(void **state)
{
    AUTO_PROBLEM struct problem *problem = load_entangled(*state);
    const struct problem_case *ranked = &problem->cases[problem->case_count - 1];
    unsigned firsts_seen = 0;
    double previous_high = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct instance instance;
        struct error err;
        assert_ok(instance_draw(problem, ranked, seed, &instance, &err), err);
        const struct instance_argument *drawn = instance.arguments;
        assert_in_range(drawn[FIRST].value, 0, 3);
        assert_in_range(drawn[LAST].value, drawn[FIRST].value, 19999);
        assert_int_equal(drawn[X].elements, 20000 * 512);
        assert_true(drawn[X].floor == 0x1p-23);
        struct instance_data data = drawn[X].data;
        assert_true(2 <= data.low && data.low < data.high && data.high <= 6);
        assert_true(data.spike >= 50 && data.spike <= 100 && data.high != previous_high);
        previous_high = data.high;
        firsts_seen |= 1U << (int)drawn[FIRST].value;
    }
    assert_int_equal(firsts_seen, 0xf);
}

static void chosen_sizes_are_completed_or_refused(void **state)
{
    static const char *const rows[][2] = {
        {"{\"rows\": 10, \"heads\": 3}", "width=384, heads=3, rows=10, window=9, group=32"},
        {"{\"rows\": 0}", "rows is 0, but must be at least 1"},
        {"{\"rows\": 2.5}", "must be a whole number"},
        {"{\"rows\": 1e999}", "must be a whole number"},
        {"{\"rows\": \"7\"}", "\"rows\" must be given once, as a number"},
        {"{\"rows\": 5, \"window\": 7}", "must be at most 5 (min(rows, 300))"},
        {"{\"width\": 12}", "must be 8 plus a multiple of 8 (heads)"},
        {"{\"group\": 8}", "must be one of 2, 32, 64"},
        {"{\"filled\": 8}", "filled cannot be chosen"},
        {"{\"last\": 8}", "the limits of last depend on first"},
        {"{\"x\": 8}", "\"x\" is not a size or a parameter"},
        {"[8]", "expected an object"},
    };
    AUTO_PROBLEM struct problem *problem = load_entangled(*state);
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        struct error err;
        AUTO_JSON cJSON *sizes = NULL;
        assert_ok(json_parse(rows[i][0], strlen(rows[i][0]), &sizes, &err), err);
        struct problem_case chosen;
        bool valid = problem_case_from_json(problem, sizes, &chosen, &err);
        assert_contains(valid ? chosen.label : err.message, rows[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(one_size_gets_every_boundary),
        FIXTURE_TEST(entangled_sizes_reach_their_limits_and_keep_to_them),
        FIXTURE_TEST(rounds_vary_within_the_stated_ranges),
        FIXTURE_TEST(chosen_sizes_are_completed_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
