// Jobs of the kind inspect, from source to advice. Those that need times skip without a GPU.
#include <stdlib.h>

#include "base/memory.h"
#include "tests/judge/fixture.h"

#define SMALL "{\"N\": 5000}"

static double number(const cJSON *object, const char *key)
{
    assert_true(cJSON_IsNumber(json_member(object, key)));
    return json_number_or(object, key, 0);
}

static const cJSON *part(const cJSON *result, const char *key)
{
    return json_member(json_member(result, "inspection"), key);
}

static const cJSON *only(const cJSON *list)
{
    assert_int_equal(cJSON_GetArraySize(list), 1);
    return cJSON_GetArrayItem(list, 0);
}

static cJSON *inspect(void **state, const char *slug, const char *path, const char *sizes,
                      const char *verdict)
{
    AUTO_FREE char *source = fixture_read(path);
    AUTO_JSON cJSON *chosen = cJSON_Parse(sizes);
    cJSON *result = fixture_judge(*state, slug, source,
                                  (struct job){.kind = JOB_INSPECT, .sizes = chosen}, NULL);
    assert_verdict(result, verdict);
    assert_false(json_bool_or(result, "ranked", false));
    return result;
}

static cJSON *inspect_sample(void **state, const char *slug, const char *name, const char *sizes)
{
    AUTO_FREE char *path = string_format("test-inspections/%s.cu", name);
    return inspect(state, slug, path, sizes, "accepted");
}

// The line of the advice of that kind.
static int advised_line(const cJSON *result, const char *kind)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, json_member(result, "advice")) {
        if (strcmp(json_string_or(item, "kind", ""), kind) == 0) {
            return (int)number(item, "line");
        }
    }
    AUTO_FREE char *given = json_print(json_member(result, "advice"));
    fail_msg("no advice of the kind %s in %s", kind, given);
    return 0;
}

static int line_of_row(const cJSON *code, const char *text)
{
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, json_member(code, "rows")) {
        if (strstr(json_string_or(row, "text", ""), text)) {
            return (int)number(row, "line");
        }
    }
    return -1;
}

static void a_kernel_has_its_name_launch_and_code_by_line(void **state)
{
    AUTO_JSON cJSON *result = inspect_sample(state, "vector-add", "local-array", NULL);
    const cJSON *kernel = only(part(result, "kernels"));
    assert_string_equal(json_string_or(kernel, "name", ""), "add");
    assert_string_equal(json_string_or(kernel, "full_name", ""), "(anonymous namespace)::add<128>");
    assert_int_equal(number(kernel, "line"), 4);
    assert_int_equal(number(kernel, "launches"), 1);
    assert_int_equal(cJSON_GetArrayItem(json_member(kernel, "block"), 0)->valueint, 256);
    assert_int_equal(number(kernel, "stack_bytes"), 128 * sizeof(float));
    assert_int_equal(number(kernel, "spill_store_bytes"), 0);
    assert_int_equal(line_of_row(json_member(kernel, "ptx"), "bar.sync"), 9);
    assert_in_set(advised_line(result, "local_memory"), ((const uintmax_t[]){8, 11}), 2);
    if (json_member(kernel, "sass")) {
        assert_int_equal(line_of_row(json_member(kernel, "sass"), "BAR.SYNC"), 9);
    } else {
        assert_contains(cJSON_GetStringValue(part(result, "missing")->child), "nvdisasm");
    }
    bool timed = !((struct judge *)*state)->device.emulated;
    assert_int_equal(json_member(result, "time_us") != NULL, timed);
    assert_int_equal(part(result, "timeline") != NULL, timed);
    assert_int_equal(part(result, "roofline") != NULL, timed);
}

static void spills_are_counted_and_placed(void **state)
{
    AUTO_JSON cJSON *result = inspect_sample(state, "vector-add", "spills", NULL);
    const cJSON *kernel = only(part(result, "kernels"));
    assert_true(number(kernel, "spill_store_bytes") >= 128);
    assert_in_range(advised_line(result, "spills"), 4, 12);
}

static void occupancy_agrees_with_the_runtime(void **state)
{
    AUTO_JSON cJSON *result = inspect_sample(state, "vector-add", "much-shared-memory", SMALL);
    const cJSON *kernel = only(part(result, "kernels"));
    const cJSON *occupancy = json_member(kernel, "occupancy");
    long blocks = strtol(json_string_or(result, "stdout", ""), NULL, 10);
    assert_int_equal(number(kernel, "static_shared_bytes"), 512);
    assert_int_equal(number(kernel, "dynamic_shared_bytes"), 47 * 1024);
    assert_int_equal(number(occupancy, "blocks"), blocks);
    assert_int_equal(number(occupancy, "warps"), 4 * blocks);
    assert_string_equal(json_string_or(occupancy, "limited_by", ""), "shared_memory");
}

static void a_wrong_answer_has_launches_and_no_times(void **state)
{
    AUTO_JSON cJSON *result =
        inspect(state, "vector-add", "test-cases/vector-add.drops-the-tail.wrong_answer.cu",
                "{\"N\": 5003}", "wrong_answer");
    assert_non_null(json_member(only(part(result, "kernels")), "occupancy"));
    assert_null(json_member(only(part(result, "kernels")), "time_us"));
    assert_null(json_member(result, "time_us"));
    assert_null(part(result, "timeline"));
}

static void a_crash_leaves_what_the_compiler_knows(void **state)
{
    AUTO_JSON cJSON *result =
        inspect(state, "vector-add", "test-cases/vector-add.block-too-large.runtime_error.cu",
                SMALL, "runtime_error");
    const cJSON *kernel = only(part(result, "kernels"));
    assert_true(number(kernel, "registers") > 0);
    assert_true(number(json_member(kernel, "ptx"), "instructions") > 0);
    assert_null(json_member(kernel, "occupancy"));
    AUTO_JSON cJSON *typo = inspect(
        state, "vector-add", "test-cases/vector-add.typo.compile_error.cu", SMALL, "compile_error");
    assert_null(json_member(typo, "inspection"));
}

static void each_stream_has_its_work_in_order(void **state)
{
    skip_without_gpu(*state);
    AUTO_JSON cJSON *result = inspect_sample(state, "vector-add", "streams", NULL);
    const cJSON *timeline = part(result, "timeline");
    const cJSON *spans = json_member(timeline, "spans");
    static const char *const kinds[] = {"fill", "copy", "launch"};
    assert_int_equal(cJSON_GetArraySize(spans), 9);
    double end_us = 0;
    for (int i = 0; i < 9; i++) {
        const cJSON *span = cJSON_GetArrayItem(spans, i);
        assert_string_equal(json_string_or(span, "kind", ""), kinds[i % 3]);
        assert_int_equal(number(span, "stream"), 1 + i / 3);
        assert_true(i % 3 == 0 || number(span, "start_us") >= end_us - 0.01);
        assert_true(number(span, "duration_us") > 0);
        end_us = number(span, "start_us") + number(span, "duration_us");
    }
    assert_int_equal(cJSON_GetArraySize(json_member(timeline, "waits")), 0);
}

static void a_long_timeline_is_cut_and_counted(void **state)
{
    skip_without_gpu(*state);
    AUTO_JSON cJSON *result = inspect_sample(state, "vector-add", "many-launches", NULL);
    const cJSON *timeline = part(result, "timeline");
    assert_int_equal(number(only(part(result, "kernels")), "launches"), 382);
    assert_int_equal(cJSON_GetArraySize(json_member(timeline, "spans")), 256);
    assert_int_equal(number(timeline, "left_out"), 382 - 256);
}

static void slow_solutions_get_advice_on_their_kernel(void **state)
{
    skip_without_gpu(*state);
    static const struct {
        const char *slug;
        const char *name;
        const char *kind;
        int line;
    } cases[] = {
        {"vector-add", "few-blocks", "too_few_blocks", 1},
        {"vector-add", "tiny-blocks", "low_occupancy", 1},
        {"sum", "reads-back", "gaps", 2},
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        AUTO_JSON cJSON *result = inspect_sample(state, cases[i].slug, cases[i].name, NULL);
        assert_int_equal(advised_line(result, cases[i].kind), cases[i].line);
    }
}

static void no_solution_passes_the_measured_roof(void **state)
{
    skip_without_gpu(*state);
    static const char *const cases[][2] = {
        {"sum", "memory"}, {"matmul", "fp32"}, {"gemm-fp16", "tensor_fp16"}};
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        AUTO_FREE char *path =
            string_format("problems/%s/solutions/tuned.accepted.cu", cases[i][0]);
        AUTO_JSON cJSON *result = inspect(state, cases[i][0], path, NULL, "accepted");
        const cJSON *roofline = part(result, "roofline");
        assert_string_equal(json_string_or(roofline, "limit", ""), cases[i][1]);
        assert_true(number(roofline, "share") > 0 && number(roofline, "share") <= 1);
        assert_true(number(roofline, "peak_gb_per_s") <=
                    number(json_member(result, "gpu"), "peak_gb_per_s"));
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest any[] = {
        cmocka_unit_test(a_kernel_has_its_name_launch_and_code_by_line),
        cmocka_unit_test(spills_are_counted_and_placed),
        cmocka_unit_test(occupancy_agrees_with_the_runtime),
        cmocka_unit_test(a_wrong_answer_has_launches_and_no_times),
        cmocka_unit_test(a_crash_leaves_what_the_compiler_knows),
    };
    const struct CMUnitTest gpu[] = {
        cmocka_unit_test(each_stream_has_its_work_in_order),
        cmocka_unit_test(a_long_timeline_is_cut_and_counted),
        cmocka_unit_test(slow_solutions_get_advice_on_their_kernel),
        cmocka_unit_test(no_solution_passes_the_measured_roof),
    };
    return FIXTURE_MAIN(argc, argv, any, gpu);
}
