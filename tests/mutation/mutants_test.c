// What each operator makes of a line, and what it leaves alone.
#include "judge/mutation/mutants.h"

#include "catalogue/catalogue.h"
#include "judge/mutate.h"
#include "tests/test.h"

// The lines that the operator makes, sorted, with a line feed after each.
static char *made_by(enum mutation_operator wanted, const char *source)
{
    AUTO_MUTANTS struct mutants mutants = {0};
    struct error err;
    assert_ok(mutants_make(source, &mutants, &err), err);
    AUTO_BUFFER struct buffer lines = {0};
    for (const char *last = "", *least;; last = least) {
        least = NULL;
        FOR_ITEMS (mutant, &mutants) {
            if (mutant->made_by == wanted && strcmp(mutant->after, last) > 0 &&
                (!least || strcmp(mutant->after, least) < 0)) {
                least = mutant->after;
            }
        }
        if (!least) {
            return buffer_take(&lines);
        }
        buffer_printf(&lines, "%s\n", least);
    }
}

static void each_operator_makes_its_mistakes(NO_STATE)
{
    static const struct {
        enum mutation_operator made_by;
        const char *body;
        const char *expected;
    } rows[] = {
        {MUTATION_GRID, "other<<<n, 32>>>();", "other<<<min(int(n), 4096), 32>>>();\n"},
        {MUTATION_GRID, "int a = (n + 31) / 32;", "int a = max(int(n / 32), 1);\n"},
        {MUTATION_GRID, "dim3 g(a, 2);\nother<<<g, 32>>>();", "dim3 g(min(int(a), 64), 2);\n"},
        {MUTATION_GRID, "int a = gridDim.x;\nk<<<n, 32>>>();", ""},
        {MUTATION_STRIDE, "for (; i < N; i += 32) f();", "for (; i < N; i = 1 << 30) f();\n"},
        {MUTATION_BARRIER, "if (a) __syncthreads();", "if (a) ;\n"},
        {MUTATION_ATOMIC, "atomicAdd(&x[f(1, 2)], a);", "*(&x[f(1, 2)]) += a;\n"},
        {MUTATION_EPSILON, "a = f(b + 1e-5f) + 0.5f;", "a = f(b) + 0.5f;\n"},
        {MUTATION_BOUND, "if (i < N) f();", "if (i < N - 1) f();\nif (i <= N) f();\n"},
        {MUTATION_BOUND, "for (; h > 0; h /= 2) f();", "for (; h > 1; h /= 2) f();\n"},
        {MUTATION_BOUND, "auto a = reinterpret_cast<const float4 *>(g<1, 2>(x));", ""},
        {MUTATION_GUARD, "if (a || b && c) return;",
         "if (a || b) return;\nif (a || c) return;\nif (a) return;\nif (b && c) return;\n"
         "if (false) return;\n"},
        {MUTATION_TERM, "a += b * c - f(d, e);",
         "a += b * c;\na += b - f(d, e);\na = b * c - f(d, e);\n"},
        {MUTATION_TERM, "Tile *t = (Tile *)*x; const float *p = &*x; a = (float)-b;", ""},
        {MUTATION_INDEX, "a = x[i * N + j];",
         "a = x[i * M + j];\na = x[i * N + i];\na = x[j * N + j];\n"},
        {MUTATION_OPERATOR, "a = fminf(b, c) - d;", "a = fmaxf(b, c) - d;\na = fminf(b, c) + d;\n"},
        {MUTATION_CONSTANT, "f(2.0f, 8u, -INFINITY);",
         "f(2.020000f, 8u, -INFINITY);\nf(2.0f, 7u, -INFINITY);\nf(2.0f, 8u, 0.0f);\n"},
        {MUTATION_CONSTANT, "// 1\n/* 2 */ f(\"3\", '4', sizeof(x[5]));\n#define A \\\n 6", ""},
        {MUTATION_STATEMENT, "int a = 1; if (N) a = 2; x[0] = a;",
         "int a = 1; if (N) ; x[0] = a;\n"},
        {MUTATION_TYPE, "double a = 0; long long b; double *c;",
         "double a = 0; int b; double *c;\nfloat a = 0; long long b; double *c;\n"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        AUTO_FREE char *source =
            string_format("__global__ void k(float *x, int M, int N) {\n%s\n}\n", rows[i].body);
        AUTO_FREE char *made = made_by(rows[i].made_by, source);
        assert_string_equal(made, rows[i].expected);
    }
}

#define SUM                                                                                        \
    "__global__ void k(float *x, int N) {\n"                                                       \
    "    __syncthreads();\n"                                                                       \
    "    if (threadIdx.x < N) atomicAdd(x, x[1] + x[2] + x[3] + x[4]);\n"                          \
    "    __syncthreads();\n"                                                                       \
    "}\n"

static void names_and_order_stay_when_lines_move(NO_STATE)
{
    AUTO_MUTANTS struct mutants first = {0};
    AUTO_MUTANTS struct mutants moved = {0};
    struct error err;
    assert_ok(mutants_make(SUM, &first, &err) && mutants_make("// A sum.\n\n" SUM, &moved, &err),
              err);
    assert_int_equal(first.count, moved.count);
    for (size_t i = 0; i < first.count; i++) {
        assert_string_equal(first.items[i].id, moved.items[i].id);
        assert_int_equal(first.items[i].line + 2, moved.items[i].line);
    }
}

static void operators_take_turns_and_equal_lines_are_told_apart(NO_STATE)
{
    AUTO_MUTANTS struct mutants mutants = {0};
    struct error err;
    assert_ok(mutants_make(SUM, &mutants, &err), err);
    for (size_t i = 1; i < 8; i++) {
        assert_true(mutants.items[i - 1].made_by < mutants.items[i].made_by);
    }
    int found = 0;
    FOR_ITEMS (mutant, &mutants) {
        const struct explanation second = {"k", "__syncthreads ( ) ;", ";", 2, "why"};
        if (explanation_names(&second, mutant)) {
            assert_int_equal(mutant->line, 4);
            found++;
        }
    }
    assert_int_equal(found, 1);
}

static void brackets_that_do_not_match_are_refused(NO_STATE)
{
    AUTO_MUTANTS struct mutants mutants = {0};
    struct error err;
    assert_false(mutants_make("void f() {\n g(1];\n}", &mutants, &err));
    assert_string_equal(err.message, "line 2: this ] closes no [");
    assert_false(mutants_make("\nvoid f() {", &mutants, &err));
    assert_string_equal(err.message, "line 2: this { is never closed");
}

static void bundled_explanations_name_mutants_that_exist(NO_STATE)
{
    struct catalogue catalogue = {0};
    struct error err;
    assert_ok(catalogue_load(NULL, &catalogue, &err), err);
    for (size_t i = 0; i < catalogue.count; i++) {
        const struct problem *problem = catalogue.problems[i];
        AUTO_BUFFER struct buffer source = {0};
        AUTO_MUTANTS struct mutants mutants = {0};
        CLEANUP(explanations_free) struct explanations explanations = {0};
        assert_ok(mutation_read_solution(problem, "plain", &source, &err) &&
                      mutants_make(buffer_text(&source), &mutants, &err) &&
                      explanations_read(problem, "plain", &explanations, &err),
                  err);
        assert_true(mutants.count > 0);
        FOR_ITEMS (explanation, &explanations) {
            bool found = false;
            FOR_ITEMS (mutant, &mutants) {
                found |= explanation_names(explanation, mutant);
            }
            if (!found) {
                fail_msg("%s has no mutant \"%s\"", problem->slug, explanation->after);
            }
        }
    }
    catalogue_free(&catalogue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_operator_makes_its_mistakes),
        cmocka_unit_test(names_and_order_stay_when_lines_move),
        cmocka_unit_test(operators_take_turns_and_equal_lines_are_told_apart),
        cmocka_unit_test(brackets_that_do_not_match_are_refused),
        cmocka_unit_test(bundled_explanations_name_mutants_that_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
