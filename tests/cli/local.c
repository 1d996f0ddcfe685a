// What scripts rely on in the commands that need no site.
#include <stdlib.h>

#include "base/memory.h"
#include "base/paths.h"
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

static void one_file_that_is_rejected_gets_its_cause(NO_STATE)
{
    copy_case("drops-the-tail.wrong_answer", "b.cu");
    struct outcome judged = shell(1, "warpjudge judge vector-add b.cu --device emulator --json");
    assert_at(judged.json, "cause.kind", "not_written");
    assert_at(judged.json, "cause.line", "6");
    assert_at(judged.json, "cause.arrays.2.wrong", "[4]");
}

static void write_batch(void)
{
    copy_case("plain.accepted", "a.cu");
    copy_case("drops-the-tail.wrong_answer", "b.cu");
    shell(0, "mkdir in && mv a.cu b.cu in");
    site_write("in/all.jsonl",
               "{\"problem\": \"vector-add\", \"file\": \"a.cu\", \"sizes\": {\"N\": 9}}\r\n\r\n"
               "{\"problem\": \"vector-add\", \"file\": \"b.cu\", \"id\": {\"try\": 2}}\r\n"
               "{\"problem\": \"relu\", \"source\": \"no code\"}");
}

#define BATCH "warpjudge judge --manifest in/all.jsonl --device emulator "
#define LINES_AND_VERDICTS " | sed -E 's/^..verdict...([a-z_]+).*\"line\":([0-9]+).*/\\2 \\1/'"

static void a_manifest_is_judged_in_parallel_and_printed_in_order(NO_STATE)
{
    write_batch();
    struct outcome all = shell(1, BATCH "--slots 3 --json >out");
    assert_contains(all.err, "Judged 3 of 3");
    assert_contains(all.err, "33.3%  accepted");
    assert_string_equal(shell(0, "cat out" LINES_AND_VERDICTS).out,
                        "1 accepted\n3 wrong_answer\n4 compile_error\n");
    assert_at(shell(0, "sed -n 2p out").json, "id.try", "2");
}

// The problem's only solution is the plain one, under the tuned one's name.
static void a_batch_gives_the_share_that_beats_par(NO_STATE)
{
    AUTO_FREE char *bundled = path_of_shared("problems/vector-add");
    shell(0, text("mkdir own && cp -rL '%s' own/add && cd own/add/solutions &&"
                  " mv tuned.accepted.cu ../../../a.cu && mv plain.accepted.cu tuned.accepted.cu",
                  bundled));
    site_write("m", "{\"problem\": \"add\", \"file\": \"a.cu\"}\n"
                    "{\"problem\": \"add\", \"source\": \"no code\"}\n");
    const char *batch =
        "warpjudge judge --manifest m --problems own --device emulator --results out";
    assert_null(strstr(shell(1, text("%s --no-par", batch)).err, "than par"));
    assert_contains(shell(1, batch).err, "1  50.0%  cheaper than par (1 compared)");
    assert_string_equal(shell(0, "wc -l <out").out, "2\n");
}

static void a_batch_goes_on_from_its_results_file(NO_STATE)
{
    write_batch();
    shell(0, "mv in/b.cu .");
    assert_contains(shell(2, BATCH "--results out").err, "b.cu: no such file");
    shell(0, "mv b.cu in && cp out before && rm in/a.cu && printf '{\"verdict\":\"wro' >>out");
    assert_contains(shell(1, BATCH "--results out").err, "2 of them in an earlier run");
    shell(0, "head -n 2 out | cmp - before");
    assert_string_equal(shell(0, "tail -n +3 out" LINES_AND_VERDICTS).out, "3 wrong_answer\n");

    shell(0, "sed -i s/a.cu/c.cu/ in/all.jsonl && cp out before && printf notes >notes");
    assert_trouble(BATCH "--results out", "line 1 of another manifest");
    assert_trouble(BATCH "--results notes", "notes, result 1");
    assert_trouble("flock out " BATCH "--results out", "another batch");
    shell(0, "cmp out before && grep -x notes notes");
}

static void a_bad_manifest_is_refused_before_anything_is_judged(NO_STATE)
{
    static const char *const rows[][2] = {
        {"[]", "expected an object"},
        {"{\"problem\": \"relu\"}", "either \"file\" or \"source\""},
        {"{\"problem\": \"rulu\", \"file\": \"a\"}", "no problem \"rulu\""},
        {"{\"problem\": \"relu\", \"path\": \"a\"}", "\"path\" is not one of"},
        {"{\"problem\": \"relu\", \"file\": \"a\", \"sizes\": {\"N\": 0}}", "line 2: N"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        site_write("m", text("{\"problem\": \"relu\", \"source\": \"\"}\n%s\n", rows[i][0]));
        assert_trouble("warpjudge judge --manifest m", rows[i][1]);
    }
}

static void problem_show_gives_a_line_for_every_problem(NO_STATE)
{
    assert_string_equal(shell(0, "warpjudge problem show --all --json | grep -c starter").out,
                        shell(0, "warpjudge problem list | wc -l").out);
    assert_trouble("warpjudge problem show", "--all");
}

static void judge_exits_2_where_it_cannot_judge(NO_STATE)
{
    site_write("a.cu", "");
    assert_trouble("warpjudge judge vector-add missing.cu --json", "missing.cu: no such file");
    assert_trouble("warpjudge judge nothing a.cu", "nothing");
    assert_trouble("warpjudge judge vector-add a.cu --device abacus", "abacus");
    assert_trouble("warpjudge judge vector-add a.cu --fast", "--fast is not an option");
    assert_trouble("warpjudge judge vector-add a.cu -DN=1", "-D is not an option");
    assert_trouble("warpjudge judge vector-add a.cu a.cu --device abacus", "abacus");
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
        FOLDER_TEST(one_file_that_is_rejected_gets_its_cause),
        FOLDER_TEST(a_manifest_is_judged_in_parallel_and_printed_in_order),
        FOLDER_TEST(a_batch_gives_the_share_that_beats_par),
        FOLDER_TEST(a_batch_goes_on_from_its_results_file),
        FOLDER_TEST(a_bad_manifest_is_refused_before_anything_is_judged),
        FOLDER_TEST(problem_show_gives_a_line_for_every_problem),
        FOLDER_TEST(judge_exits_2_where_it_cannot_judge),
        FOLDER_TEST(cuda_without_a_gpu_is_trouble_and_never_the_emulator),
        FOLDER_TEST(play_gives_the_verdict_and_the_output),
        FOLDER_TEST(inspect_prints_resources_and_code_under_its_lines),
        FOLDER_TEST(problem_list_prints_a_line_for_each_slug_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
