// Which edits are proposed for a kernel, and which places are left alone.
#include "judge/mutation/repairs.h"

#include "protocol/record.h"
#include "tests/test.h"

// Every new line, each between line feeds.
static char *proposed_for(const char *body)
{
    AUTO_FREE char *source = string_format(
        "__global__ void k(float *x, int M, int N) {\n%s\n}\nvoid solve() { if (1 < 2) f(); }",
        body);
    AUTO_REPAIRS struct repairs repairs = {0};
    struct error err;
    assert_ok(repairs_find(source, 2, &repairs, &err), err);
    AUTO_BUFFER struct buffer lines = {0};
    FOR_ITEMS (repair, &repairs) {
        AUTO_FREE char *line = repair_new_line(repair, source);
        buffer_printf(&lines, "%s%s\n", lines.bytes ? "" : "\n", line);
    }
    return buffer_take(&lines);
}

static void common_slips_are_undone(NO_STATE)
{
    static const char *const rows[][2] = {
        {"  int i = threadIdx.x;", "int i = blockIdx.x * blockDim.x + threadIdx.x;"},
        {"int i = blockIdx.y + threadIdx.y;", "int i = blockIdx.y * blockDim.y + threadIdx.y;"},
        {"int i = blockIdx.x * f(2);", "int i = blockIdx.x * f(2) + threadIdx.x;"},
        {"if (M <= N) f(); // é", "if (M < N) f(); // é"},
        {"f(x[N - 1]);", "f(x[N]);"},
        {"f(x[N - f(M)]);", "f(x[N - f(M) - 1]);"},
        {"for (int o = 8;;) f();", "for (int o = 16;;) f();"},
        {"for (;; M += blockDim.x) f();", "for (;; M += blockDim.x * gridDim.x) f();"},
        {"float top = 0.0f;", "float top = -INFINITY;"},
        {"x[0] = f();", "x[0] += f();"},
        {"f(threadIdx.x);", "f(threadIdx.y);"},
        {"int a = f(), b = g(); x[a * M];", "int a = f(), b = g(); x[b * M];"},
        {"for (int j = f();;) g(M);", "for (int j = f();;) g(j);"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        AUTO_FREE char *lines = proposed_for(rows[i][0]);
        AUTO_FREE char *wanted = string_format("\n%s\n", rows[i][1]);
        assert_contains(lines, wanted);
    }
}

static void declarations_host_code_and_names_out_of_scope_are_left_alone(NO_STATE)
{
    static const char *const bodies[] = {
        "float a = f(), b = g();",
        "T *p = f();",
        "cg::tile<32> t = f();",
        "auto [a, b] = f();",
        "g([=] { });",
        "auto p = reinterpret_cast<T (*)[4]>(x);",
        "f(a <\n#if B\nb\n#endif\n);",
        "{ int j = f(); } g(j);",
    };
    for (size_t i = 0; i < ARRAY_COUNT(bodies); i++) {
        AUTO_FREE char *lines = proposed_for(bodies[i]);
        assert_string_equal(lines, "");
    }
}

static void a_long_kernel_gives_the_nearest_and_no_more(NO_STATE)
{
    AUTO_BUFFER struct buffer source = {0};
    buffer_puts(&source, "__global__ void k() {\n");
    for (int line = 2; line < 700; line++) {
        buffer_puts(&source, "f(a == b);\n");
    }
    buffer_puts(&source, "}");
    AUTO_REPAIRS struct repairs repairs = {0};
    struct error err;
    assert_ok(repairs_find(source.data, 300, &repairs, &err), err);
    assert_in_range(repairs.count, 200, REPAIRS_MAX);
    assert_int_equal(repairs.items[0].line, 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(common_slips_are_undone),
        cmocka_unit_test(declarations_host_code_and_names_out_of_scope_are_left_alone),
        cmocka_unit_test(a_long_kernel_gives_the_nearest_and_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
