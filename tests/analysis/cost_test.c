// The modelled cost: the model by itself, and from source to result.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include "base/file.h"
#include "base/memory.h"
#include "catalogue/catalogue.h"
#include "judge/explain/cost.h"
#include "judge/slots/judging.h"
#include "judge/steps/steps.h"
#include "tests/emulator/random.h"
#include "tests/judge/fixture.h"

static int open_emulator(void **state)
{
    struct judge *judge = NULL;
    struct error err;
    assert_ok(judge_open(&(struct judge_settings){.device = "emulator"}, &judge, &err), err);
    *state = judge;
    return 0;
}

static cJSON *submit(void **state, const char *slug, const char *source)
{
    cJSON *result = fixture_judge(*state, slug, source, (struct job){.kind = JOB_SUBMIT}, NULL);
    assert_verdict(result, "accepted");
    return result;
}

static double units_of(const cJSON *result)
{
    return json_number_or(json_member(result, "cost"), "units", 0);
}

static const char *largest_part(const cJSON *result)
{
    const cJSON *parts = json_member(json_member(result, "cost"), "parts");
    return json_string_or(cJSON_GetArrayItem(parts, 0), "kind", "none");
}

static double share_of(const cJSON *result, const char *kind)
{
    const cJSON *part = NULL;
    cJSON_ArrayForEach (part, json_member(json_member(result, "cost"), "parts")) {
        if (strcmp(json_string_or(part, "kind", ""), kind) == 0) {
            return json_number_or(part, "share", 0);
        }
    }
    return 0;
}

static void assert_note(const cJSON *result, const char *words)
{
    AUTO_FREE char *notes = json_print(json_member(result, "notes"));
    assert_contains(notes, words);
}

// Adds vectors with `launch`, which may use the kernel add(A, B, C, N), a grid-stride loop.
static cJSON *add_vectors(void **state, const char *launch)
{
    AUTO_FREE char *source = string_format(
        "__global__ void add(const float* A, const float* B, float* C, int N) {\n"
        "    for (int i = blockIdx.x * 256 + threadIdx.x; i < N; i += gridDim.x * 256)\n"
        "        C[i] = A[i] + B[i];\n"
        "}\n"
        "extern \"C\" void solve(const float* A, const float* B, float* C, int N) {\n%s\n}\n",
        launch);
    return submit(state, "vector-add", source);
}

static void a_ladder_gets_cheaper_for_the_reasons_that_it_teaches(void **state)
{
    static const char *const steps[][2] = {
        {"ladder-1-naive", "l2"}, {"ladder-2-shared-tile", "l1"}, {"ladder-3-padded-tile", "dram"}};
    double last = INFINITY;
    for (size_t i = 0; i < ARRAY_COUNT(steps); i++) {
        AUTO_FREE char *path =
            string_format("problems/transpose/solutions/%s.accepted.cu", steps[i][0]);
        AUTO_FREE char *source = fixture_read(path);
        AUTO_JSON cJSON *result = submit(state, "transpose", source);
        assert_true(units_of(result) > 0 && units_of(result) < last);
        assert_true(share_of(result, steps[i][1]) > 0.2);
        assert_true(!i || share_of(result, steps[i - 1][1]) < 0.05);
        assert_null(json_member(result, "time_us"));
        last = units_of(result);
    }
}

// The tuned block ends in a reduction and an atomic, which short rows would charge too often.
static void a_block_for_each_row_is_counted_with_whole_rows(void **state)
{
    AUTO_FREE char *source = fixture_read("problems/range-sum-2d/solutions/tuned.accepted.cu");
    struct judge *judge = *state;
    bool hurried = judge->hurried;
    judge->hurried = false;
    AUTO_JSON cJSON *result = submit(state, "range-sum-2d", source);
    judge->hurried = hurried;
    assert_string_equal(json_string_or(json_member(result, "cost"), "case", ""), "N=40, M=6144");
    assert_string_equal(largest_part(result), "dram");
}

static void a_last_small_launch_does_not_reshape_those_before_it(void **state)
{
    static const char *const loop =
        "for (int i = 0; i < 8; i++) add<<<(N + 255) / 256, 256>>>(A, B, C, N);";
    AUTO_FREE char *longer = string_format("%s add<<<1, 32>>>(A, B, C, 0);", loop);
    AUTO_JSON cJSON *without = add_vectors(state, loop);
    AUTO_JSON cJSON *with = add_vectors(state, longer);
    assert_true(units_of(with) > units_of(without) && units_of(with) < 1.02 * units_of(without));
}

// Its blocks spin in grid.sync(), and each job has new processes at new addresses.
static void a_source_gets_the_same_cost_each_time_and_from_an_analysis(void **state)
{
    AUTO_FREE char *source =
        fixture_read("problems/sum/solutions/ladder-8-cooperative-groups.accepted.cu");
    AUTO_JSON cJSON *first = submit(state, "sum", source);
    AUTO_JSON cJSON *sizes = cJSON_Parse("{\"N\": 1000}");
    AUTO_JSON cJSON *second = fixture_judge(
        *state, "sum", source, (struct job){.kind = JOB_ANALYSE, .sizes = sizes}, NULL);
    const cJSON *cost = json_member(first, "cost");
    assert_int_equal(json_number_or(cost, "model", 0), COST_MODEL);
    assert_string_equal(json_string_or(cost, "case", ""), "N=262144");
    assert_true(cJSON_Compare(cost, json_member(second, "cost"), true));
}

// In the counted case the two launch the same grid. A copy of many rows is one operation.
static void the_grid_of_the_ranked_size_decides_how_full_the_gpu_is(void **state)
{
    AUTO_JSON cJSON *fixed = add_vectors(state, "add<<<8, 256>>>(A, B, C, N);");
    AUTO_JSON cJSON *fitted =
        add_vectors(state, "int count; cudaDeviceGetAttribute(&count, "
                           "cudaDevAttrMultiProcessorCount, 0);"
                           "cudaMemset2D(C, 64, 0, 32, N / 16);"
                           "cudaMemcpy2D(C, 64, A, 64, 32, N / 16, cudaMemcpyDefault);"
                           "add<<<2 * count, 256>>>(A, B, C, N);");
    assert_string_equal(largest_part(fixed), "latency");
    assert_true(units_of(fixed) > 10 * units_of(fitted));
    assert_true(units_of(fitted) > 0);
    assert_null(json_member(fitted, "notes"));
}

// The plain kernel for this problem costs a few thousand units.
static void work_on_the_host_is_charged_by_what_it_sees(void **state)
{
    static const char *const ways[] = {
        "float4* p = (float4*)malloc(16 * N); cudaMemcpy(p, bodies, 16 * N, cudaMemcpyDefault);",
        "float4* p; cudaMallocManaged(&p, 16 * N);"
        "spill<<<(N + 255) / 256, 256>>>((const float4*)bodies, p, N); cudaDeviceSynchronize();",
    };
    for (size_t i = 0; i < ARRAY_COUNT(ways); i++) {
        AUTO_FREE char *source = string_format(
            "__global__ void spill(const float4* from, float4* to, int N) {\n"
            "    int i = blockIdx.x * 256 + threadIdx.x; if (i < N) to[i] = from[i]; }\n"
            "extern \"C\" void solve(const float* bodies, float* out, int N, float s) { %s\n"
            "    for (int i = 0; i < N; i++) { double a[3] = {};\n"
            "        for (int j = 0; j < N; j++) {\n"
            "            double x = p[j].x - p[i].x, y = p[j].y - p[i].y, z = p[j].z - p[i].z;\n"
            "            double d = x * x + y * y + z * z + s * s, w = p[j].w / (d * sqrt(d));\n"
            "            a[0] += w * x, a[1] += w * y, a[2] += w * z; }\n"
            "        float r[] = {(float)a[0], (float)a[1], (float)a[2]};\n"
            "        cudaMemcpy(out + 3 * i, r, 12, cudaMemcpyDefault); } }\n",
            ways[i]);
        AUTO_JSON cJSON *result = submit(state, "n-body", source);
        assert_string_equal(largest_part(result), "host");
        assert_true(units_of(result) > 1e6);
    }
}

static cJSON *submit_wrong(void **state, const char *slug, const char *source)
{
    cJSON *result = fixture_judge(*state, slug, source, (struct job){.kind = JOB_SUBMIT}, NULL);
    assert_verdict(result, "wrong_answer");
    return result;
}

static void the_ranked_case_is_run_where_it_fits(void **state)
{
    struct judge *judge = *state;
    bool hurried = judge->hurried;
    judge->hurried = false;
    AUTO_JSON cJSON *result = add_vectors(state, "add<<<(N + 255) / 256, 256>>>(A, B, C, N);");
    judge->hurried = hurried;
    assert_string_equal(json_string_or(json_member(result, "cost"), "checked_case", ""),
                        "N=25000000");
    AUTO_FREE char *left_out = json_print(json_member(json_member(result, "cases"), "left_out"));
    assert_null(strstr(left_out, "N=25000000"));
}

static void skipping_the_counted_case_is_a_wrong_answer(void **state)
{
    AUTO_JSON cJSON *result =
        submit_wrong(state, "vector-add",
                     "__global__ void add(const float* A, const float* B, float* C, int N) {\n"
                     "    for (int i = threadIdx.x; i < N; i += 256) C[i] = A[i] + B[i]; }\n"
                     "void solve(const float* A, const float* B, float* C, int N) {\n"
                     "    if (N != 65536) add<<<1, 256>>>(A, B, C, N); }\n");
    assert_null(json_member(result, "cost"));
    assert_string_equal(json_string_or(json_member(result, "failure"), "case", ""), "N=65536");
    const cJSON *cases = json_member(result, "cases");
    assert_int_equal(json_integer(cases, "total"), json_integer(cases, "passed") + 1);
}

// The emulator never runs matmul's ranked case, where M is 4096.
static cJSON *multiply(void **state, const char *when_ranked)
{
    AUTO_FREE char *source = string_format(
        "__global__ void dot(const float* A, const float* B, float* C, int M, int N, int K) {\n"
        "    for (int i = blockIdx.x * 256 + threadIdx.x; i < M * K; i += gridDim.x * 256) {\n"
        "        float sum = 0;\n"
        "        for (int n = 0; n < N; n++) sum += A[i / K * N + n] * B[n * K + i %% K];\n"
        "        C[i] = sum; } }\n"
        "extern \"C\" void solve(const float* A, const float* B, float* C, int M, int N, int K) {\n"
        "    int blocks = 8;\n"
        "    if (M == 4096 && N == 2048) { %s }\n"
        "    dot<<<blocks, 256>>>(A, B, C, M, N, K); }\n",
        when_ranked);
    return fixture_judge(*state, "matmul", source, (struct job){.kind = JOB_SUBMIT}, NULL);
}

static void what_was_only_rehearsed_changes_no_cost(void **state)
{
    AUTO_JSON cJSON *honest = multiply(state, "");
    AUTO_JSON cJSON *wide = multiply(state, "blocks = 1056; N = 1;");
    assert_string_equal(largest_part(honest), "latency");
    assert_true(cJSON_Compare(json_member(honest, "cost"), json_member(wide, "cost"), true));
}

static void doing_nothing_in_the_rehearsal_is_a_wrong_answer(void **state)
{
    AUTO_JSON cJSON *result = multiply(state, "return;");
    assert_verdict(result, "wrong_answer");
    assert_contains(json_string_or(result, "message", ""), "without a launch or a copy");
    assert_null(json_member(result, "cost"));
}

static void cancel_after_the_cases(void *cancel_fd, const char *stage, int done, int total)
{
    if (strcmp(stage, "checking") == 0 && done == total) {
        eventfd_write(*(int *)cancel_fd, 1);
    }
}

static void a_cancel_while_counting_is_no_acceptance_without_a_cost(void **state)
{
    AUTO_CLOSE int cancel_fd = eventfd(0, EFD_CLOEXEC);
    AUTO_FREE char *source = fixture_read("problems/vector-add/solutions/plain.accepted.cu");
    AUTO_JSON cJSON *result = fixture_judge(
        *state, "vector-add", source, (struct job){.kind = JOB_SUBMIT},
        &(struct job_observer){cancel_after_the_cases, NULL, &cancel_fd, cancel_fd, NULL});
    assert_verdict(result, "cancelled");
}

static void cut_off_referee_after_the_cases(void *judge, const char *stage, int done, int total)
{
    if (strcmp(stage, "checking") == 0 && done == total) {
        shutdown(((struct judge *)judge)->first_slot->referee.socket, SHUT_RDWR);
    }
}

static void our_failure_while_counting_is_no_acceptance_without_a_cost(void **state)
{
    AUTO_FREE char *source = fixture_read("problems/vector-add/solutions/plain.accepted.cu");
    struct job_observer observer = {
        .progress = cut_off_referee_after_the_cases, .context = *state, .cancel_fd = -1};
    AUTO_JSON cJSON *result =
        fixture_judge(*state, "vector-add", source, (struct job){.kind = JOB_SUBMIT}, &observer);
    assert_verdict(result, "judge_error");
}

// The first file learns the answer for the common inputs, from what its failure says.
static void a_replayed_answer_is_costed_on_secret_inputs(void **state)
{
    static const char format[] =
        "__global__ void total(const float* input, float* output, int N) {\n"
        "    int i = blockIdx.x * 256 + threadIdx.x;\n"
        "    if (N == 262144 && %s) { *output = %s; return; }\n"
        "    if (i < N) atomicAdd(output, input[i]);\n"
        "}\n"
        "extern \"C\" void solve(const float* input, float* output, int N) {\n"
        "    total<<<(N + 255) / 256, 256>>>(input, output, N); }\n";
    AUTO_FREE char *probe = string_format(format, "true", "input[1]");
    AUTO_JSON cJSON *probed = submit_wrong(state, "sum", probe);
    const char *said = json_string_or(probed, "message", "");
    char known[32];
    char answer[32];
    assert_contains(said, "output[0] is ");
    assert_int_equal(sscanf(strstr(said, "output[0] is "),
                            "output[0] is %31[-+.e0-9]%*[^-0-9]%31[-+.e0-9]", known, answer),
                     2);
    answer[strlen(answer) - (answer[strlen(answer) - 1] == '.')] = '\0';
    AUTO_FREE char *test = string_format("fabsf(input[1] - (%s)) < 2e-4", known);
    AUTO_FREE char *replay = string_format(format, test, answer);
    AUTO_JSON cJSON *result = submit(state, "sum", replay);
    assert_note(result, "that of the secret inputs");
    assert_string_equal(largest_part(result), "atomics");
}

static const struct cost_scale scale = {{1e6, 1e6}, {2e7, 2e7}, {2e8, 2e8}};

// A recursive scan has one level at the counted size, and two at the large one.
static void a_recursions_wide_launch_is_spread_as_the_wide_one(void **state)
{
    (void)state;
    struct workload_step narrow = {.launches = 1, .blocks = 1, .warps = 8, .resident_blocks = 8};
    struct workload_step wide = narrow;
    wide.blocks = 256;
    wide.requested_sectors = wide.counts[COUNT_ISSUE_SLOTS] = 1 << 16;
    struct workload counted = {.step_count = 2, .steps = {narrow, wide}};
    wide.blocks *= 100;
    struct workload large = {.step_count = 3, .steps = {narrow, narrow, wide}};
    struct cost deeper = cost_of(&counted, &large, scale);
    large = (struct workload){.step_count = 2, .steps = {narrow, wide}};
    struct cost level = cost_of(&counted, &large, scale);
    assert_true(deeper.parts[COST_INSTRUCTIONS] > 0);
    assert_true(deeper.parts[COST_INSTRUCTIONS] == level.parts[COST_INSTRUCTIONS]);
}

static void more_work_never_costs_less(NO_STATE)
{
    uint64_t seed = 1;
    AUTO_FREE struct workload *work = memory_new(1, sizeof *work);
    for (int round = 0; round < 1000; round++) {
        struct workload_step *step = &work->steps[0];
        work->step_count = 1;
        *step = (struct workload_step){.launches = 1,
                                       .blocks = 1 + random_next(&seed) % 1000,
                                       .warps = 1 + random_next(&seed) % 32,
                                       .resident_blocks = 2};
        for (int kind = 0; kind < COUNT_KINDS; kind++) {
            step->counts[kind] = random_next(&seed) % 1000000;
        }
        double before = cost_of(work, work, scale).units;
        step->counts[round % COUNT_KINDS] += 1 + random_next(&seed) % 1000000;
        assert_true(cost_of(work, work, scale).units >= before * (1 - 1e-12));
    }
}

static void any_counts_from_a_box_give_a_positive_finite_cost(NO_STATE)
{
    uint64_t seed = 1;
    AUTO_FREE struct workload *work = memory_new(2, sizeof *work);
    for (int round = 0; round < 50; round++) {
        double units = cost_of(&work[0], &work[1], scale).units;
        assert_true(units > 0 && isfinite(units));
        for (size_t i = 0; i < 2 * sizeof *work; i++) {
            ((uint8_t *)work)[i] = random_next(&seed) % 3 ? 0 : random_next(&seed) % 256;
        }
        work[0].step_count %= 300;
        work[1].step_count %= 300;
    }
}

static void every_bundled_problem_has_a_cost(NO_STATE)
{
    struct catalogue catalogue = {0};
    struct error err;
    assert_ok(catalogue_load(NULL, &catalogue, &err), err);
    for (size_t i = 0; i < catalogue.count; i++) {
        struct cost_cases cases;
        if (!cost_cases_choose(catalogue.problems[i], &cases) ||
            cases.large[0].cost <= cases.counted.cost) {
            fail_msg("%s has no modelled cost", catalogue.problems[i]->slug);
        }
    }
    catalogue_free(&catalogue);
}

static void lowered_sizes_go_past_their_power_of_two(NO_STATE)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    struct cost_cases cases;
    struct error err;
    assert_ok(catalogue_load_one(NULL, "sort-pairs", &problem, &err), err);
    assert_true(cost_cases_choose(problem, &cases));
    assert_string_equal(cases.large[0].label, "N=1179648");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ladder_gets_cheaper_for_the_reasons_that_it_teaches),
        cmocka_unit_test(a_block_for_each_row_is_counted_with_whole_rows),
        cmocka_unit_test(a_last_small_launch_does_not_reshape_those_before_it),
        cmocka_unit_test(a_source_gets_the_same_cost_each_time_and_from_an_analysis),
        cmocka_unit_test(the_grid_of_the_ranked_size_decides_how_full_the_gpu_is),
        cmocka_unit_test(work_on_the_host_is_charged_by_what_it_sees),
        cmocka_unit_test(the_ranked_case_is_run_where_it_fits),
        cmocka_unit_test(skipping_the_counted_case_is_a_wrong_answer),
        cmocka_unit_test(what_was_only_rehearsed_changes_no_cost),
        cmocka_unit_test(doing_nothing_in_the_rehearsal_is_a_wrong_answer),
        cmocka_unit_test(a_cancel_while_counting_is_no_acceptance_without_a_cost),
        cmocka_unit_test(our_failure_while_counting_is_no_acceptance_without_a_cost),
        cmocka_unit_test(a_replayed_answer_is_costed_on_secret_inputs),
        cmocka_unit_test(a_recursions_wide_launch_is_spread_as_the_wide_one),
        cmocka_unit_test(more_work_never_costs_less),
        cmocka_unit_test(any_counts_from_a_box_give_a_positive_finite_cost),
        cmocka_unit_test(lowered_sizes_go_past_their_power_of_two),
        cmocka_unit_test(every_bundled_problem_has_a_cost),
    };
    return cmocka_run_group_tests(tests, open_emulator, fixture_close_judge);
}
