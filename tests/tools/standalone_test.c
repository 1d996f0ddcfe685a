// Exported programs build by their own instructions, and judge as a judge does.
#include <libgen.h>
#include <stdlib.h>

#include "base/memory.h"
#include "catalogue/catalogue.h"
#include "checker/standalone.h"
#include "judge/languages/cuda/compiler.h"
#include "tests/judge/fixture.h"
#include "tests/scratch.h"

// For those sizes, or else the case with that label, or else the problem's first example.
static char *export_case(const char *slug, const char *source, const char *sizes, const char *label)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    AUTO_JSON cJSON *wanted = sizes ? cJSON_Parse(sizes) : NULL;
    struct problem_case chosen;
    struct buffer program = {0};
    struct error err;
    assert_ok(catalogue_load_one(NULL, slug, &problem, &err), err);
    assert_ok(
        standalone_choose(problem, wanted, label ? label : problem->cases[0].label, &chosen, &err),
        err);
    struct standalone standalone = {problem, &chosen, 1, source, strlen(source)};
    assert_ok(standalone_write(&standalone, &program, &err), err);
    return buffer_take(&program);
}

static char *export(const char *slug, const char *source, const char *sizes)
{
    return export_case(slug, source, sizes, NULL);
}

static void assert_plays(struct judge *judge, const char *program, int status, const char *printed)
{
    AUTO_JSON cJSON *result =
        fixture_judge(judge, NULL, program, (struct job){.kind = JOB_PLAY}, NULL);
    assert_contains(json_string_or(result, "stdout", json_string_or(result, "message", "")),
                    printed);
    assert_int_equal(json_number_or(result, "exit_code", -1), status);
}

// argmax shapes its inputs so that they tie, and its review admits the last of the best.
static void shaped_inputs_and_a_review_survive_an_awkward_source(void **state)
{
    AUTO_FREE char *source = fixture_read("test-tools/argmax.awkward.cu");
    AUTO_FREE char *saved = string_format("\xef\xbb\xbf%s\r\n\x1a", source);
    AUTO_FREE char *program = export("argmax", saved, "{\"rows\": 37, \"cols\": 301}");
    assert_plays(*state, program, 0, "accepted: rows=37, cols=301\n");
}

static void a_wrong_answer_is_shown_with_the_examples_own_values(void **state)
{
    AUTO_FREE char *program = export("transpose",
                                     "void solve(const float* a, float* b, int rows, int cols) {\n"
                                     "    cudaMemcpy(b, a, 5 * sizeof *a, cudaMemcpyDefault);\n}",
                                     NULL);
    assert_plays(*state, program, 1,
                 "5 of the 6 elements of output are wrong, and 1 of those were never written.\n"
                 "The first is output[1]: expected 4, got 2,");
}

// The chain has infinite lengths. The faint tables replace what prepare made, and the rest is
// drawn.
static void a_pattern_replaces_the_prepared_input(void **state)
{
    AUTO_FREE char *right = fixture_read("problems/all-pairs-paths/solutions/plain.accepted.cu");
    AUTO_FREE char *program = export_case("all-pairs-paths", right, NULL, "N=67 (one long chain)");
    assert_plays(*state, program, 0, "accepted: N=67 (one long chain)\n");
    AUTO_FREE char *wrong =
        fixture_read("problems/embedding-norm/solutions/no-eps.wrong_answer.cu");
    AUTO_FREE char *faint = export_case("embedding-norm", wrong, NULL,
                                        "B=2, T=5, V=7, P=5, D=113 (so faint that eps matters)");
    assert_plays(*state, faint, 1, "of the 1130 elements of output are wrong");
}

static void the_heading_says_where_the_solution_starts(NO_STATE)
{
    AUTO_FREE char *program = export("sum", "// first\n", NULL);
    int line = 1;
    const char *first = strstr(program, "\n// first\n");
    for (const char *c = program; c <= first; c++) {
        line += *c == '\n';
    }
    AUTO_FREE char *claim = string_format("line 1 of it is line %d here", line);
    assert_contains(program, claim);
    assert_int_equal(line % 100, 1);
}

static void the_headings_command_builds_it_with_plain_nvcc(void **state)
{
    AUTO_FREE char *source = fixture_read("problems/gemv-fp16/solutions/plain.accepted.cu");
    AUTO_FREE char *program = export("gemv-fp16", source, "{}");
    AUTO_SCRATCH char *folder = scratch_new();
    scratch_write(folder, "gemv-fp16-standalone.cu", program);
    struct toolchain toolchain;
    struct error err;
    assert_ok(toolchain_find(&(struct target){0}, &toolchain, &err), err);
    // The runtime that nvcc links needs a real driver. A toolkit of wheels keeps it in lib.
    AUTO_FREE char *script = string_format(
        "cd '%s' && export PATH='%s':$PATH LIBRARY_PATH='%s/lib' && "
        "sed -n '/^..   nvcc/,+1s/^..//p' *.cu | sh && %s",
        folder, dirname(toolchain.nvcc), toolchain.root,
        ((struct judge *)*state)->device.emulated ? "test -x gemv-fp16" : "./gemv-fp16");
    assert_int_equal(system(script), 0); // NOLINT(cert-env33-c)
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shaped_inputs_and_a_review_survive_an_awkward_source),
        cmocka_unit_test(a_wrong_answer_is_shown_with_the_examples_own_values),
        cmocka_unit_test(a_pattern_replaces_the_prepared_input),
        cmocka_unit_test(the_heading_says_where_the_solution_starts),
        cmocka_unit_test(the_headings_command_builds_it_with_plain_nvcc),
    };
    return cmocka_run_group_tests(tests, fixture_open_judge, fixture_close_judge);
}
