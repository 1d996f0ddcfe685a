#include "catalogue/formula.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "tests/test.h"

static const char *const names[] = {"N", NULL, "N2", "cos"};
static const double values[] = {10, 0, 3, 7};

static void formulas_have_their_usual_values(NO_STATE)
{
    static const struct {
        const char *text;
        double value;
    } rows[] = {
        {"1 + 2 * 3", 7},
        {"(1 + 2) * 3", 9},
        {"N - N2 - 1", 6},
        {"N / 4 / 2", 1.25},
        {"N % N2", 1},
        {"-N2 * -2 - -1", 7},
        {" 2.5e3 ", 2500},
        {"floor(N / N2) + ceil(N / N2)", 7},
        {"min(N, max(N2, 4))", 4},
        {"pow(2, N) + log2(8) + sqrt(abs(-16))", 1031},
        {"N <= 10", 1},
        {"N < 10", 0},
        {"N >= 11", 0},
        {"N > 2 + N2", 1},
        {"N != N2", 1},
        {"if(N % 2 == 0, 1, 1 / 0) + if(0, 5, 2)", 3},
        {"cos(sin(0)) + cos", 8},
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        struct error err;
        AUTO_FREE struct formula *formula = NULL;
        assert_ok(formula_parse(rows[i].text, names, ARRAY_COUNT(names), &formula, &err), err);
        if (formula_evaluate(formula, values) != rows[i].value) {
            fail_msg("%s is %g", rows[i].text, formula_evaluate(formula, values));
        }
    }
}

static void assert_refused(const char *text, const char *message)
{
    struct error err;
    AUTO_FREE struct formula *formula = NULL;
    assert_false(formula_parse(text, names, ARRAY_COUNT(names), &formula, &err));
    assert_contains(err.message, message);
}

static void mistakes_say_what_was_expected(NO_STATE)
{
    assert_refused("", "expected a number, a name or \"(\" at the end");
    assert_refused("N +* 2", "at \"* 2\"");
    assert_refused("(N", "expected \")\"");
    assert_refused("2 N", "expected an operator at \"N\"");
    assert_refused("N ^ 2", "expected an operator at \"^ 2\"");
    assert_refused("M", "M is not a name");
    assert_refused("exp(1)", "exp is not a function");
    assert_refused("min(1)", "expected \",\"");
    assert_refused("abs(1, 2)", "expected \")\"");
}

static char *nest(const char *open, const char *close, int levels)
{
    struct buffer text = {0};
    for (int i = 0; i <= 2 * levels; i++) {
        buffer_puts(&text, i < levels ? open : i == levels ? "N2" : close);
    }
    return buffer_take(&text);
}

static void depth_and_length_are_limited(NO_STATE)
{
    AUTO_FREE char *deepest = nest("if(0,1,", ")", FORMULA_MAX_DEPTH - 1);
    AUTO_FREE struct formula *formula = NULL;
    struct error err;
    assert_ok(formula_parse(deepest, names, ARRAY_COUNT(names), &formula, &err), err);
    assert_true(formula_evaluate(formula, values) == 3);
    assert_int_equal(formula_names(formula), 1 << 2);

    AUTO_FREE char *too_deep = nest("-", "", FORMULA_MAX_DEPTH);
    assert_refused(too_deep, "nested more than");
    AUTO_FREE char *too_long = nest("1+", "", FORMULA_MAX_BYTES);
    assert_refused(too_long, "longer than");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_have_their_usual_values),
        cmocka_unit_test(mistakes_say_what_was_expected),
        cmocka_unit_test(depth_and_length_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
