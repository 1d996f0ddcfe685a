// What an inspection makes of listings and traces, recorded or hostile, and its advice on what an
// H100 measured. listing/ holds the tools' output for its solution.cu, from CUDA 13.0.
// recorded/ holds what `warpjudge inspect --json` printed, most of it without the rows of code.
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "catalogue/catalogue.h"
#include "judge/explain/inspection/advice.h"
#include "judge/explain/inspection/kernels.h"
#include "judge/explain/inspection/roofline.h"
#include "tests/records.h"

#define FOLDER "tests/inspection/"
#define SOURCE_LINES 20
// As another build would name it.
#define PICK "_ZN43_GLOBAL__N__a1b2c3d4_11_solution_cu__Z3farf4pickILi4EEEvPfi"

static const struct device_info h100 = {
    .attributes = {[cudaDevAttrComputeCapabilityMajor] = 9,
                   [cudaDevAttrMultiProcessorCount] = 132,
                   [cudaDevAttrMaxThreadsPerBlock] = 1024,
                   [cudaDevAttrMaxThreadsPerMultiProcessor] = 2048,
                   [cudaDevAttrMaxRegistersPerBlock] = 65536,
                   [cudaDevAttrMaxRegistersPerMultiprocessor] = 65536,
                   [cudaDevAttrMaxSharedMemoryPerBlock] = 48 * KIB,
                   [cudaDevAttrMaxSharedMemoryPerBlockOptin] = 227 * KIB,
                   [cudaDevAttrMaxSharedMemoryPerMultiprocessor] = 228 * KIB,
                   [cudaDevAttrReservedSharedMemoryPerBlock] = KIB}};

static void read_recorded_listing(struct buffer *text)
{
    static const char *const parts[] = {"resources", "names", "ptx", "sass"};
    for (size_t i = 0; i < ARRAY_COUNT(parts); i++) {
        AUTO_FREE char *path = string_format(FOLDER "listing/%s.txt", parts[i]);
        struct error err;
        assert_ok(file_read(path, text, &err), err);
        buffer_append(text, "", 1);
    }
}

static struct trace *trace_of_one_launch(const char *name, uint32_t threads, uint32_t shared_bytes)
{
    struct trace *trace = memory_new(1, sizeof *trace);
    trace->kernel_count = 1;
    trace->kernels[0] = (struct traced_kernel){
        .launches = 1,
        .largest = {.grid = {66, 1, 1}, .block = {threads, 1, 1}, .shared_bytes = shared_bytes}};
    memcpy(trace->kernels[0].name, name, strlen(name));
    return trace;
}

static cJSON *describe(struct buffer *text, const struct trace *trace)
{
    AUTO_FREE struct listing *listing = memory_new(1, sizeof *listing);
    listing->file_name = "solution.cu";
    listing->source_lines = SOURCE_LINES;
    listing_parse(text, listing);
    return LIST_AS_JSON(result_inspected_kernel, kernels_describe(listing, trace, &h100));
}

static cJSON *describe_pick(uint32_t threads, uint32_t shared_bytes)
{
    AUTO_BUFFER struct buffer text = {0};
    read_recorded_listing(&text);
    AUTO_FREE struct trace *trace = trace_of_one_launch(PICK, threads, shared_bytes);
    AUTO_JSON cJSON *kernels = describe(&text, trace);
    assert_int_equal(cJSON_GetArraySize(kernels), 1);
    return cJSON_DetachItemFromArray(kernels, 0);
}

static void assert_row(const cJSON *kernel, const char *language, const char *text, int line)
{
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, json_member(json_member(kernel, language), "rows")) {
        if (strstr(json_string_or(row, "text", ""), text)) {
            assert_int_equal(json_integer(row, "line"), line);
            return;
        }
    }
    fail_msg("the %s has no %s", language, text);
}

static void assert_json(const cJSON *json, const char *expected)
{
    AUTO_FREE char *text = json_print(json);
    assert_string_equal(text, expected);
}

static void instructions_belong_to_the_innermost_line_of_the_source(NO_STATE)
{
    AUTO_JSON cJSON *kernel = describe_pick(64, 0);
    assert_string_equal(json_string_or(kernel, "name", ""), "pick");
    assert_int_equal(json_integer(kernel, "line"), 8);
    assert_int_equal(json_integer(kernel, "stack_bytes"), 16);
    assert_int_equal(json_integer(kernel, "static_shared_bytes"), 256);
    assert_row(kernel, "ptx", "[pick_param_1]", 8);
    assert_row(kernel, "ptx", "shfl.sync.down", 4);
    assert_row(kernel, "ptx", "ld.local", 12);
    assert_row(kernel, "ptx", "mul.f32", 1);
    assert_row(kernel, "sass", "SHFL.DOWN", 4);
    assert_row(kernel, "sass", "LDL", 12);
    assert_row(kernel, "sass", "STG", 14);
    assert_row(kernel, "sass", "FMUL", 1);
    assert_row(kernel, "sass", "SHF.R.U32.HI", 0);
}

static void occupancy_names_what_limits_it(NO_STATE)
{
    static const struct {
        uint32_t threads, shared_bytes;
        int blocks, warps;
        const char *limit;
    } cases[] = {
        {32, 0, 32, 32, "blocks"},
        {640, 0, 3, 60, "warps"},
        {128, 55 * KIB, 4, 16, "shared_memory"},
        // With the static part and the driver's own, four no longer fit.
        {128, 56 * KIB, 3, 12, "shared_memory"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        AUTO_JSON cJSON *kernel = describe_pick(cases[i].threads, cases[i].shared_bytes);
        const cJSON *occupancy = json_member(kernel, "occupancy");
        assert_int_equal(json_integer(occupancy, "blocks"), cases[i].blocks);
        assert_int_equal(json_integer(occupancy, "warps"), cases[i].warps);
        assert_string_equal(json_string_or(occupancy, "limited_by", ""), cases[i].limit);
        assert_float_equal(json_number_or(occupancy, "waves", 0), 0.5 / cases[i].blocks, 1e-3);
    }
}

static void code_past_its_room_is_counted(NO_STATE)
{
    enum {
        ROWS = 50000
    };
    AUTO_BUFFER struct buffer text = {0};
    buffer_printf(&text, "ptxas info    : Function properties for k\n%ck\n%c.entry k(\n", 0, 0);
    for (int i = 0; i < ROWS; i++) {
        buffer_printf(&text, "\tmov \"\\\x01\xff %0*d;\n", i % 100 ? 1 : 2000, i);
    }
    AUTO_FREE struct trace *trace = trace_of_one_launch("k", 32, 0);
    AUTO_JSON cJSON *kernels = describe(&text, trace);
    const cJSON *ptx = json_member(kernels->child, "ptx");
    AUTO_FREE char *printed = json_print(kernels);
    assert_in_range(strlen(printed), 100 * KIB, 400 * KIB);
    assert_int_equal(json_integer(ptx, "instructions"), ROWS);
    assert_int_equal(cJSON_GetArraySize(json_member(ptx, "rows")) + json_integer(ptx, "left_out"),
                     ROWS + 1);
}

static cJSON *advice_on(const cJSON *inspection)
{
    AUTO_RESULT struct result result = {0};
    struct error err;
    assert_ok(
        record_from_json(&result_inspection_type, inspection, ENSURE(result.inspection), &err),
        err);
    return LIST_AS_JSON(advice, inspection_advice(result.inspection));
}

static void assert_lines_in_source(const cJSON *json)
{
    assert_in_range(json_integer(json, "line"), 0, SOURCE_LINES);
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, json) {
        assert_lines_in_source(item);
    }
}

static void assert_spans_in_round(const cJSON *timeline)
{
    const cJSON *span = NULL;
    cJSON_ArrayForEach (span, json_member(timeline, "spans")) {
        double start_us = json_number_or(span, "start_us", -1);
        double duration_us = json_number_or(span, "duration_us", -1);
        assert_true(start_us >= 0 && duration_us >= 0 && start_us + duration_us < 1000.001);
    }
}

static void damaged_listings_and_traces_give_sound_results(NO_STATE)
{
    unsigned seed = 5;
    AUTO_BUFFER struct buffer whole = {0};
    read_recorded_listing(&whole);
    for (int attempt = 0; attempt < 300; attempt++) {
        AUTO_BUFFER struct buffer text = {0};
        buffer_append(&text, whole.data,
                      attempt % 3 ? whole.bytes : 1 + rand_r(&seed) % whole.bytes);
        for (int i = 0; i < attempt; i++) {
            static const char damage[] = "\n\t \"9(/-\xff";
            text.data[rand_r(&seed) % text.bytes] =
                damage[rand_r(&seed) % (sizeof damage - attempt % 2)];
        }
        AUTO_FREE struct trace *trace =
            trace_of_one_launch(PICK, rand_r(&seed) % 2000, rand_r(&seed) % 300000);
        for (size_t i = 0; attempt % 10 == 0 && i < sizeof *trace; i++) {
            ((unsigned char *)trace)[i] = (unsigned char)rand_r(&seed);
        }
        trace_tidy(trace, 1000000);
        AUTO_JSON cJSON *inspection = cJSON_CreateObject();
        cJSON_AddItemToObject(inspection, "kernels", describe(&text, trace));
        cJSON_AddItemToObject(inspection, "timeline",
                              AS_JSON(result_timeline, trace_timeline(trace, 1000000)));
        cJSON_AddItemToObject(inspection, "advice", advice_on(inspection));
        assert_lines_in_source(inspection);
        assert_spans_in_round(json_member(inspection, "timeline"));
        AUTO_FREE char *printed = json_print(inspection);
        AUTO_JSON cJSON *parsed = NULL;
        struct error err;
        assert_ok(json_parse(printed, strlen(printed), &parsed, &err), err);
    }
}

static void the_gpu_waits_only_where_every_stream_is_idle_for_late_work(NO_STATE)
{
    static const struct span spans[] = {
        {.kind = SPAN_FILL, .lane = 0, .start_ns = 1000, .end_ns = 5000},
        {.kind = SPAN_COPY, .lane = 7, .start_ns = 7000, .end_ns = 30000},
        {.kind = SPAN_DOWNLOAD, .lane = 0, .late = 1, .start_ns = 10000, .end_ns = 12000},
        {.kind = SPAN_UPLOAD, .lane = 0, .late = 1, .start_ns = 40000, .end_ns = 42000},
    };
    AUTO_FREE struct trace *trace = memory_new(1, sizeof *trace);
    memcpy(trace->spans, spans, sizeof spans);
    trace->span_count = ARRAY_COUNT(spans);
    AUTO_JSON cJSON *timeline = AS_JSON(result_timeline, trace_timeline(trace, 50000));
    assert_json(json_member(timeline, "waits"),
                "[{\"start_us\":30,\"duration_us\":10},{\"start_us\":42,\"duration_us\":8}]");
}

static void the_roof_is_the_limit_that_binds(NO_STATE)
{
    static const struct peaks peaks = {{1e12, 5e12, 10e12, 100e12, 200e12}};
    static const struct {
        const char *slug;
        struct achievement achieved;
        const char *limit;
        double share;
    } cases[] = {
        {"vector-add", {1e8, 1e7, 200, false}, "memory", 0.5},
        {"matmul", {1e8, 1e10, 4000, false}, "fp32", 0.25},
        {"matmul", {1e8, 1e11, 4000, true}, "tensor_fp16", 0.25},
        {"gemm-fp16", {1e8, 1e11, 20000, false}, "tensor_fp16", 0.05},
        {"matmul-int8", {1e8, 1e11, 1000, true}, "tensor_8bit", 0.5},
        {"grid-bfs", {1e8, 1e10, 4000, false}, "memory", 0.025},
        // It cannot have done all the operations that the formula counts.
        {"matmul", {1e8, 1e10, 500, false}, "memory", 0.2},
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        AUTO_PROBLEM struct problem *problem = NULL;
        struct error err;
        assert_ok(catalogue_load_one(NULL, cases[i].slug, &problem, &err), err);
        AUTO_JSON cJSON *roofline =
            AS_JSON(result_roofline, roofline_describe(problem, cases[i].achieved, &peaks));
        assert_string_equal(json_string_or(roofline, "limit", ""), cases[i].limit);
        assert_float_equal(json_number_or(roofline, "share", 0), cases[i].share, 1e-6);
    }
}

static void assert_advice(const char *name, const char *kinds)
{
    AUTO_FREE char *path = string_format(FOLDER "recorded/%s.json", name);
    AUTO_BUFFER struct buffer text = {0};
    AUTO_JSON cJSON *result = NULL;
    struct error err;
    assert_ok(file_read(path, &text, &err) && json_parse(text.data, text.bytes, &result, &err),
              err);
    AUTO_JSON cJSON *advice = advice_on(json_member(result, "inspection"));
    AUTO_BUFFER struct buffer given = {0};
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, advice) {
        buffer_printf(&given, "%s%s:%d", given.bytes ? " " : "", json_string_or(item, "kind", ""),
                      (int)json_integer(item, "line"));
    }
    assert_string_equal(buffer_text(&given), kinds);
}

static void each_fault_gets_its_advice_on_its_line(NO_STATE)
{
    assert_advice("adds-on-the-host", "transfers:3");
    assert_advice("few-blocks", "too_few_blocks:1");
    assert_advice("local-array", "local_memory:8");
    assert_advice("many-launches", "short_launches:1");
    assert_advice("much-shared-memory", "low_occupancy:4");
    assert_advice("plain-gemm", "no_tensor_cores:4");
    assert_advice("reads-back", "gaps:2");
    assert_advice("reads-back-often", "gaps:2 too_few_blocks:2");
    assert_advice("spills", "spills:8");
    assert_advice("tiny-blocks", "low_occupancy:1");
}

static void tuned_solutions_raise_no_alarm(NO_STATE)
{
    assert_advice("hopper", "");
    assert_advice("streams", "");
    assert_advice("tuned-gemm-fp16", "");
    assert_advice("tuned-matmul", "");
    assert_advice("tuned-histogram", "at_the_roof:11");
    assert_advice("tuned-prefix-sum", "at_the_roof:62");
    assert_advice("tuned-softmax", "at_the_roof:58");
    assert_advice("tuned-sum", "at_the_roof:15");
    assert_advice("tuned-transpose", "at_the_roof:35");
    assert_advice("tuned-vector-add", "at_the_roof:4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_belong_to_the_innermost_line_of_the_source),
        cmocka_unit_test(occupancy_names_what_limits_it),
        cmocka_unit_test(code_past_its_room_is_counted),
        cmocka_unit_test(damaged_listings_and_traces_give_sound_results),
        cmocka_unit_test(the_gpu_waits_only_where_every_stream_is_idle_for_late_work),
        cmocka_unit_test(the_roof_is_the_limit_that_binds),
        cmocka_unit_test(each_fault_gets_its_advice_on_its_line),
        cmocka_unit_test(tuned_solutions_raise_no_alarm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
