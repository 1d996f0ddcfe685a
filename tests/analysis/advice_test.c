// Jobs of the kind analyse, from source to advice.
#include <stdlib.h>

#include "base/memory.h"
#include "catalogue/catalogue.h"
#include "judge/explain/analysis/findings.h"
#include "judge/steps/steps.h"
#include "tests/judge/fixture.h"
#include "tests/records.h"

static char *read_solution(const char *slug, const char *name)
{
    AUTO_FREE char *path = string_format("problems/%s/solutions/%s.accepted.cu", slug, name);
    return fixture_read(path);
}

static cJSON *analyse(void **state, const char *slug, const char *source, const char *verdict)
{
    cJSON *result =
        fixture_judge(*state, slug, source,
                      (struct job){.kind = JOB_ANALYSE, .bundled = true, .skips_cost = true}, NULL);
    assert_verdict(result, verdict);
    assert_string_equal(json_string_or(result, "backend", ""), "emulator");
    assert_false(json_bool_or(result, "ranked", false));
    return result;
}

// The only advice is of that kind, says `words`, and is on the line that has `code`.
static void assert_advice(const cJSON *result, const char *source, const char *kind,
                          const char *code, const char *words)
{
    const cJSON *advice = json_member(result, "advice");
    assert_int_equal(cJSON_GetArraySize(advice), 1);
    advice = cJSON_GetArrayItem(advice, 0);
    assert_string_equal(json_string_or(advice, "kind", ""), kind);
    assert_contains(json_string_or(advice, "text", ""), words);
    const char *line = source;
    for (int i = 1; i < json_number_or(advice, "line", 0) && *line; i++) {
        line = strchrnul(line, '\n') + 1;
    }
    AUTO_FREE char *text = strndup(line, strcspn(line, "\n"));
    assert_contains(text, code);
}

static void slow_kernels_get_advice_on_their_line(void **state)
{
    static const char *const cases[][5] = {
        {"transpose", "ladder-1-naive", "uncoalesced_stores", "output[(left + x)", "8 times"},
        {"sum", "ladder-1-neighboured-pairs", "divergence", "if (t % (2 * stride)", "same path"},
        {"sum", "ladder-2-no-divergence", "bank_conflicts", "partial[left] +=", "4.8 times"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        AUTO_FREE char *source = read_solution(cases[i][0], cases[i][1]);
        AUTO_JSON cJSON *result = analyse(state, cases[i][0], source, "accepted");
        assert_advice(result, source, cases[i][2], cases[i][3], cases[i][4]);
    }
}

static void a_missing_barrier_is_named_the_same_way_each_time(void **state)
{
    AUTO_FREE char *source = read_solution("transpose", "ladder-3-padded-tile");
    memset(strstr(source, "__syncthreads();"), ' ', strlen("__syncthreads();"));
    AUTO_JSON cJSON *result = analyse(state, "transpose", source, "wrong_answer");
    assert_advice(result, source, "hazard", "= tile[x][y]",
                  "thread 1 reads shared memory that thread (0, 1) writes on line 8");
    assert_advice(result, source, "hazard", "= tile[x][y]", "__syncthreads()");
    AUTO_JSON cJSON *again = analyse(state, "transpose", source, "wrong_answer");
    assert_true(
        cJSON_Compare(json_member(result, "analysis"), json_member(again, "analysis"), true));
}

static void a_hazard_leaves_the_verdict_alone(void **state)
{
    AUTO_FREE char *source = read_solution("sum", "ladder-5-unrolled-last-warp");
    // The lanes still run in step, and the compiler still keeps the order.
    AUTO_FREE char *fenced =
        string_format("#define __syncwarp() asm volatile(\"\" ::: \"memory\")\n%s", source);
    AUTO_JSON cJSON *result = analyse(state, "sum", fenced, "accepted");
    assert_advice(result, fenced, "hazard", "partial[t] +=", "__syncwarp()");
}

// These have no gathers or other access that is uncoalesced by nature.
static void tuned_solutions_get_no_advice(void **state)
{
    static const char *const slugs[] = {"gemm-fp16", "histogram", "matmul",    "prefix-sum",
                                        "softmax",   "sum",       "transpose", "vector-add"};
    for (size_t i = 0; i < ARRAY_COUNT(slugs); i++) {
        AUTO_FREE char *source = read_solution(slugs[i], "tuned");
        AUTO_JSON cJSON *result = analyse(state, slugs[i], source, "accepted");
        AUTO_FREE char *advice = json_print(json_member(result, "advice"));
        assert_string_equal(advice, "[]");
    }
}

// The figures are Nsight Compute's, in nsight/recorded.tsv.
static void wmma_transfers_count_as_bank_conflicts(void **state)
{
    AUTO_FREE char *source = fixture_read("test-held-out/gemm-fp16.wmma.cu");
    AUTO_JSON cJSON *sizes = cJSON_Parse("{\"M\": 256, \"N\": 256, \"K\": 128}");
    AUTO_JSON cJSON *result = fixture_judge(
        *state, "gemm-fp16", source,
        (struct job){.kind = JOB_ANALYSE, .bundled = true, .skips_cost = true, .sizes = sizes},
        NULL);
    const cJSON *total = json_member(json_member(result, "analysis"), "total");
    assert_int_equal(json_number_or(json_member(total, "shared"), "wavefronts", 0), 92160);
    assert_int_equal(json_number_or(json_member(total, "shared"), "ideal", 0), 36864);
}

static void shared_atomics_in_one_bank_get_advice(void **state)
{
    const char *source = "__global__ void add(const float *input, float *output, int N) {\n"
                         "    __shared__ float sums[32][32];\n"
                         "    int t = threadIdx.x, i = blockIdx.x * 256 + t;\n"
                         "    for (int j = t; j < 1024; j += 256) sums[j / 32][j % 32] = 0;\n"
                         "    __syncthreads();\n"
                         "    if (i < N) atomicAdd(&sums[t % 32][0], input[i]);\n"
                         "    __syncthreads();\n"
                         "    if (t < 32) atomicAdd(output, sums[t][0]);\n"
                         "}\n"
                         "extern \"C\" void solve(const float *input, float *output, int N) {\n"
                         "    cudaMemset(output, 0, 4);\n"
                         "    add<<<(N + 255) / 256, 256>>>(input, output, N);\n"
                         "}\n";
    AUTO_JSON cJSON *result = analyse(state, "sum", source, "accepted");
    assert_advice(result, source, "bank_conflicts", "atomicAdd(&sums", "32 times");
}

// ptxas joins this kernel's 256 loads into 64. The figures are Nsight Compute's, from an H200.
static void counts_allow_for_merged_loads(void **state)
{
    AUTO_FREE char *source = read_solution("matmul", "ladder-5-2d-register-tiles");
    AUTO_JSON cJSON *sizes = cJSON_Parse("{\"M\": 256, \"N\": 128, \"K\": 256}");
    AUTO_JSON cJSON *result = fixture_judge(
        *state, "matmul", source,
        (struct job){.kind = JOB_ANALYSE, .bundled = true, .skips_cost = true, .sizes = sizes},
        NULL);
    const cJSON *total = json_member(json_member(result, "analysis"), "total");
    assert_int_equal(json_number_or(json_member(total, "loads"), "sectors", 0), 16384);
    assert_int_equal(json_number_or(json_member(total, "stores"), "sectors", 0), 65536);
    assert_int_equal(json_number_or(json_member(total, "shared"), "wavefronts", 0), 86016);
    assert_int_equal(json_number_or(json_member(total, "shared"), "ideal", 0), 53248);
}

static void advice_stops_at_the_three_worst(NO_STATE)
{
    AUTO_FREE struct analysis *analysis = memory_new(1, sizeof *analysis);
    for (int i = 0; i < 4; i++) {
        analysis->lines[analysis->line_count++] =
            (struct line_counts){.line = i + 1, .traffic = {{100 + i, 10}}};
    }
    analysis->total.traffic[0].actual = 406;
    AUTO_JSON cJSON *advice = LIST_AS_JSON(advice, analysis_advice(analysis));
    assert_int_equal(cJSON_GetArraySize(advice), ADVICE_MOST);
    assert_int_equal(json_number_or(advice->child, "line", 0), 4);
}

static void every_problem_has_a_case_to_analyse(NO_STATE)
{
    struct catalogue catalogue = {0};
    struct error err;
    assert_ok(catalogue_load(NULL, &catalogue, &err), err);
    for (size_t i = 0; i < catalogue.count; i++) {
        struct problem_case chosen = problem_case_within(catalogue.problems[i], ANALYSIS_BUDGET);
        // Some have fixed weights that are past the budget by themselves.
        bool can_fit = catalogue.problems[i]->cases[0].cost <= ANALYSIS_BUDGET;
        if (can_fit && (chosen.kind == CASE_EXAMPLE || chosen.cost > ANALYSIS_BUDGET)) {
            fail_msg("%s would be analysed at %s", catalogue.problems[i]->slug, chosen.label);
        }
    }
    catalogue_free(&catalogue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_kernels_get_advice_on_their_line),
        cmocka_unit_test(a_missing_barrier_is_named_the_same_way_each_time),
        cmocka_unit_test(a_hazard_leaves_the_verdict_alone),
        cmocka_unit_test(tuned_solutions_get_no_advice),
        cmocka_unit_test(wmma_transfers_count_as_bank_conflicts),
        cmocka_unit_test(shared_atomics_in_one_bank_get_advice),
        cmocka_unit_test(counts_allow_for_merged_loads),
        cmocka_unit_test(advice_stops_at_the_three_worst),
        cmocka_unit_test(every_problem_has_a_case_to_analyse),
    };
    return cmocka_run_group_tests(tests, fixture_open_judge, fixture_close_judge);
}
