// What scripts rely on in the commands that need no site.
#include <stdlib.h>

#include "tests/cli/shell.h"

static void copy_case(const char *name, const char *to)
{
    const char *from = keep(realpath(text("tests/cases/vector-add.%s.cu", name), NULL), free);
    assert_non_null(from);
    shell(0, text("cp '%s' %s", from, to));
}

static void judge_exits_0_for_an_accepted_file(NO_STATE)
{
    copy_case("plain.accepted", "a.cu");
    struct reply result = shell(0, "warpjudge judge vector-add a.cu --json --device emulator").json;
    assert_at(result, "verdict", "accepted");
    assert_at(result, "device", "emulator");
    assert_at(result, "time_us", "absent");
    assert_true(strlen(json_string_or(result.json, "message", "")) > 0);
}

static void judge_prints_a_line_for_each_file_and_exits_1_if_any_fails(NO_STATE)
{
    copy_case("typo.compile_error", "a.cu");
    copy_case("plain.accepted", "plain.cu");
    shell(0, "iconv -f UTF-8 -t UTF-16 plain.cu >b.cu");
    struct outcome both = shell(1, "warpjudge judge vector-add a.cu b.cu --json --sizes N=9");
    assert_at(both.json, "file", "a.cu");
    assert_at(both.json, "verdict", "compile_error");
    AUTO_JSON cJSON *second = cJSON_ParseWithOpts(strchr(both.out, '\n'), NULL, true);
    assert_string_equal(json_string_or(second, "file", ""), "b.cu");
    assert_string_equal(json_string_or(second, "verdict", ""), "accepted");
}

static void judge_exits_2_where_it_cannot_judge(NO_STATE)
{
    site_write("a.cu", "");
    assert_trouble("warpjudge judge vector-add missing.cu --json", "missing.cu: no such file");
    assert_trouble("warpjudge judge nothing a.cu", "nothing");
    assert_trouble("warpjudge judge vector-add a.cu --device abacus", "abacus");
    assert_trouble("warpjudge judge vector-add a.cu --fast", "--fast is not an option");
    assert_trouble("warpjudge judge vector-add", "usage: warpjudge judge");
    assert_trouble("warpjudge jduge", "jduge");
}

static void cuda_without_a_gpu_is_trouble_and_never_the_emulator(NO_STATE)
{
    site_write("a.cu", "");
    assert_trouble("CUDA_VISIBLE_DEVICES= warpjudge judge vector-add a.cu --device cuda", "GPU");
}

static void play_gives_the_verdict_and_the_output(NO_STATE)
{
    site_write("a.cu", "#include <stdio.h>\n"
                       "__global__ void show(int n) { printf(\"%d\\n\", 21 * n); }\n"
                       "int main(int n, char **) { show<<<1, 1>>>(n); cudaDeviceSynchronize(); }");
    struct reply result = shell(0, "warpjudge play a.cu --json -- -x").json;
    assert_at(result, "verdict", "accepted");
    assert_at(result, "stdout", "42\n");
}

static void inspect_prints_resources_and_code_under_its_lines(NO_STATE)
{
    copy_case("plain.accepted", "a.cu");
    const char *out = shell(0, "warpjudge inspect vector-add a.cu --ptx --device emulator").out;
    const char *from_the_sum = strstr(out, "] + ");
    assert_contains(out, "64 of 64 warps (100%)");
    assert_contains(from_the_sum, "    add.f32 ");
    assert_contains(out, "need a GPU");
}

static void problem_list_prints_a_line_for_each_slug_first(NO_STATE)
{
    const char *slugs = shell(0, "warpjudge problem list | cut -d' ' -f1 | sort").out;
    assert_contains(slugs, "\nvector-add\n");
    assert_string_equal(slugs, shell(0, "cd \"$ROOT/share/warpjudge/problems\" && "
                                        "dirname */problem.json | sort")
                                   .out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(judge_exits_0_for_an_accepted_file),
        FOLDER_TEST(judge_prints_a_line_for_each_file_and_exits_1_if_any_fails),
        FOLDER_TEST(judge_exits_2_where_it_cannot_judge),
        FOLDER_TEST(cuda_without_a_gpu_is_trouble_and_never_the_emulator),
        FOLDER_TEST(play_gives_the_verdict_and_the_output),
        FOLDER_TEST(inspect_prints_resources_and_code_under_its_lines),
        FOLDER_TEST(problem_list_prints_a_line_for_each_slug_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
