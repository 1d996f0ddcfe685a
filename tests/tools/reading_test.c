// Reading what the tools print, from recordings; and finding the tools.
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "judge/explain/profile/summary.h"
#include "judge/explain/sanitizer/log.h"
#include "judge/tools/steps.h"
#include "tests/records.h"
#include "tests/scratch.h"

static const struct named_array no_arrays[1];

static void read_recording(const char *name, const char *ending, struct buffer *into)
{
    AUTO_FREE char *path = string_format("tests/tools/recorded/%s.%s", name, ending);
    struct error err;
    assert_ok(file_read(path, into, &err), err);
}

static uint32_t next_random(uint32_t *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    return *seed >> 8;
}

// Leaves the text alone for a seed of 0.
static void spoil(struct buffer *text, uint32_t seed)
{
    static const char pieces[] = "\",\n(<>)[ 9e-x\xff%";
    for (int i = 0; seed && i < 60; i++) {
        text->data[next_random(&seed) % text->bytes] =
            pieces[next_random(&seed) % (sizeof pieces - 1)];
    }
}

static cJSON *summarise(const char *name, uint32_t seed)
{
    static const char *const endings[PAGE_COUNT] = {
        [PAGE_METRICS] = "metrics.csv", [PAGE_NAMES] = "names.csv", [PAGE_SOURCE] = "source.csv"};
    struct buffer pages[PAGE_COUNT] = {0};
    for (int page = 0; page < PAGE_COUNT; page++) {
        read_recording(name, endings[page], &pages[page]);
    }
    spoil(&pages[seed % PAGE_COUNT], seed);
    cJSON *kernels = LIST_AS_JSON(result_profiled_kernel, summary_of_kernels(pages));
    for (int page = 0; page < PAGE_COUNT; page++) {
        buffer_free(&pages[page]);
    }
    return kernels;
}

static cJSON *advice_on(const cJSON *kernels)
{
    AUTO_RESULT struct result result = {0};
    struct result_profiled_kernel_list *list = &ENSURE(result.profile)->kernels;
    struct error err;
    for (const cJSON *kernel = kernels->child; kernel; kernel = kernel->next) {
        assert_ok(record_from_json(&result_profiled_kernel_type, kernel, ITEMS_ADD(list), &err),
                  err);
    }
    return LIST_AS_JSON(advice, summary_advice(list));
}

static cJSON *describe(const char *text, const struct named_array *arrays)
{
    AUTO_FREE struct sanitizer_log *log = memory_new(1, sizeof *log);
    sanitizer_log_read(log, text);
    cJSON *findings = cJSON_CreateArray();
    for (size_t i = 0; i < log->count; i++) {
        cJSON_AddItemToArray(findings,
                             AS_JSON(result_finding, finding_describe(&log->findings[i], arrays)));
    }
    return findings;
}

static void assert_prints(const cJSON *json, const char *part)
{
    AUTO_FREE char *text = json_print(json);
    assert_contains(text, part);
}

static void a_kernels_figures_are_those_of_the_report(NO_STATE)
{
    AUTO_JSON cJSON *kernels = summarise("transpose-conflicts", 0);
    assert_int_equal(cJSON_GetArraySize(kernels), 1);
    assert_prints(kernels, "{\"name\":\"flip\",\"grid\":[160,192,1],\"block\":[32,32,1],"
                           "\"time_us\":253,\"registers\":16,");
    assert_prints(kernels, "\"achieved_occupancy\":0.9201,");
    assert_prints(kernels, "\"load_efficiency\":1,");
    assert_prints(kernels, "\"stalls\":[{\"reason\":\"short_scoreboard\",\"share\":0.277,");
    assert_prints(kernels, "\"lines\":[{\"line\":10,\"share\":0.425,");
    assert_prints(kernels, "\"passes\":{\"actual\":31457280,\"ideal\":983040,");
}

static void advice_names_the_fault_and_its_line(NO_STATE)
{
    static const struct {
        const char *recording;
        const char *kind;
        int line;
    } rows[] = {
        {"transpose-naive", "uncoalesced", 8},
        {"transpose-conflicts", "bank_conflicts", 10},
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        AUTO_JSON cJSON *kernels = summarise(rows[i].recording, 0);
        AUTO_JSON cJSON *advice = advice_on(kernels);
        assert_int_equal(cJSON_GetArraySize(advice), 1);
        assert_string_equal(json_string_or(advice->child, "kind", ""), rows[i].kind);
        assert_int_equal(json_integer(advice->child, "line"), rows[i].line);
    }
}

// The report is of five of the problem's solutions in one file, each in a namespace.
static void each_step_of_a_reduction_gets_its_own_advice_and_the_last_no_alarm(NO_STATE)
{
    static const char *const kinds[] = {"compute_bound", "bank_conflicts", "compute_bound", "stall",
                                        "at_the_roof"};
    AUTO_JSON cJSON *kernels = summarise("sum-ladder", 0);
    assert_int_equal(cJSON_GetArraySize(kernels), ARRAY_COUNT(kinds));
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        AUTO_JSON cJSON *one = cJSON_CreateArray();
        cJSON_AddItemToArray(one, cJSON_DetachItemFromArray(kernels, 0));
        AUTO_JSON cJSON *advice = advice_on(one);
        assert_int_equal(cJSON_GetArraySize(advice), 1);
        assert_string_equal(json_string_or(advice->child, "kind", ""), kinds[i]);
    }
}

static void quotes_in_a_line_of_source_shift_no_counter(NO_STATE)
{
    struct buffer pages[PAGE_COUNT] = {0};
    read_recording("transpose-naive", "metrics.csv", &pages[PAGE_METRICS]);
    read_recording("transpose-naive", "names.csv", &pages[PAGE_NAMES]);
    AUTO_BUFFER struct buffer source = {0};
    read_recording("transpose-naive", "source.csv", &source);
    const char *line = strstr(source.data, "output[(left");
    assert_non_null(line);
    buffer_printf(&pages[PAGE_SOURCE], "%.*sputs(\"a\",\"1\",\"\");%s", (int)(line - source.data),
                  source.data, line);
    AUTO_JSON cJSON *quoted = LIST_AS_JSON(result_profiled_kernel, summary_of_kernels(pages));
    AUTO_JSON cJSON *plain = summarise("transpose-naive", 0);
    assert_true(cJSON_Compare(quoted, plain, true));
    for (int page = 0; page < PAGE_COUNT; page++) {
        buffer_free(&pages[page]);
    }
}

static void a_stray_access_is_named_by_its_array_and_its_nearest_element(NO_STATE)
{
    AUTO_BUFFER struct buffer text = {0};
    read_recording("reads-past", "log", &text);
    const struct named_array arrays[] = {{"B", 0x100, 5, 4}, {"A", 0x7fee7c800000, 5, 4}, {0}};
    AUTO_JSON cJSON *findings = describe(text.data, arrays);
    assert_int_equal(cJSON_GetArraySize(findings), 1);
    assert_prints(findings, "{\"kind\":\"out_of_bounds\",\"line\":2,\"thread\":[5,0,0],"
                            "\"block\":[0,0,0],\"count\":4,");
    assert_prints(findings, "thread 5 of block 0 reads 4 bytes at A[5], where A has 5 elements");
}

static void each_kind_of_error_gets_its_own_words(NO_STATE)
{
    static const char *const rows[][3] = {
        {"overruns-scratch", "\"out_of_bounds\",\"line\":5,", "byte 4 of an allocation of 5"},
        {"past-shared", "\"out_of_bounds\",\"line\":4,", "writes 4 bytes outside its shared"},
        {"misaligned", "\"misaligned\",\"line\":2,", "no multiple of 16"},
        {"assert", "\"fault\",\"line\":0,", "Thread 0 of block 0 is stopped: Warp assert."},
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        AUTO_BUFFER struct buffer text = {0};
        read_recording(rows[i][0], "log", &text);
        AUTO_JSON cJSON *findings = describe(text.data, no_arrays);
        assert_int_equal(cJSON_GetArraySize(findings), 1);
        assert_prints(findings, rows[i][1]);
        assert_prints(findings, rows[i][2]);
    }
}

static void races_are_summed_by_their_lines_and_hazards_give_them_threads(NO_STATE)
{
    AUTO_BUFFER struct buffer text = {0};
    read_recording("races", "log", &text);
    read_recording("hazards", "log", &text);
    AUTO_JSON cJSON *findings = describe(text.data, no_arrays);
    assert_int_equal(cJSON_GetArraySize(findings), 2);
    assert_prints(findings, "{\"kind\":\"race\",\"line\":7,\"other_line\":9,\"thread\":[352,0,0],"
                            "\"block\":[0,0,0],\"other_thread\":[96,0,0],\"count\":3328,");
    assert_prints(findings, "{\"kind\":\"race\",\"line\":9,\"other_line\":9,\"count\":3572,");
}

static void a_sanitizer_that_cannot_work_is_trouble_and_no_finding(NO_STATE)
{
    AUTO_FREE struct sanitizer_log *log = memory_new(1, sizeof *log);
    sanitizer_log_read(log, "========= COMPUTE-SANITIZER\n========= Error: Device not supported.\n"
                            "========= \n========= ERROR SUMMARY: 1 error\n");
    assert_int_equal(log->count, 0);
    assert_string_equal(log->trouble, "Error: Device not supported.");
}

static void assert_sound(const cJSON *json)
{
    AUTO_FREE char *text = json_print(json);
    assert_true(text_is_utf8(text, strlen(text)));
    assert_null(strstr(text, ":null"));
}

static void spoilt_output_still_gives_sound_json(NO_STATE)
{
    for (uint32_t seed = 1; seed <= 300; seed++) {
        AUTO_JSON cJSON *kernels = summarise("transpose-conflicts", seed);
        AUTO_JSON cJSON *advice = advice_on(kernels);
        AUTO_BUFFER struct buffer text = {0};
        read_recording("reads-past", "log", &text);
        read_recording("races", "log", &text);
        read_recording("hazards", "log", &text);
        spoil(&text, seed);
        AUTO_JSON cJSON *findings = describe(text.data, no_arrays);
        assert_sound(kernels);
        assert_sound(advice);
        assert_sound(findings);
    }
}

static void counters_that_are_refused_come_with_the_remedy(NO_STATE)
{
    assert_contains(profiling_explain_refusal("==ERROR== ERR_NVGPUCTRPERM - The user does not"),
                    "NVreg_RestrictProfilingToAdminUsers=0");
    assert_null(profiling_explain_refusal("==WARNING== Unable to access the following 6 metrics"));
}

static void install(const char *root, const char *program)
{
    scratch_write(root, program, "");
    AUTO_FREE char *path = string_format("%s/%s", root, program);
    assert_int_equal(chmod(path, 0755), 0);
}

static void the_real_programs_are_found_behind_their_scripts(NO_STATE)
{
    AUTO_SCRATCH char *root = scratch_new();
    install(root, "bin/ncu");
    AUTO_FREE char *script = string_format("%s/bin/ncu", root);
    setenv("WARPJUDGE_NCU", script, true);
    setenv("WARPJUDGE_SANITIZER", root, true);
    struct toolchain toolchain = {0};
    struct tool tool;
    struct error err;
    assert_false(tool_locate(TOOL_PROFILER, &toolchain, &tool, &err));
    assert_contains(err.message, "conda-forge's nsight-compute");

    for (int year = 2024; year <= 2025; year++) {
        for (const char *const *kind = (const char *[]){"x64", "a64", NULL}; *kind; kind++) {
            AUTO_FREE char *program =
                string_format("nsight-compute-%d.1/target/linux-desktop-a-%s/ncu", year, *kind);
            install(root, program);
        }
    }
    assert_ok(tool_locate(TOOL_PROFILER, &toolchain, &tool, &err), err);
    assert_string_equal(basename(tool.folder), "nsight-compute-2025.1");
    assert_contains(tool.program, "2025.1/target/linux-desktop-a-");

    install(root, "compute-sanitizer/compute-sanitizer");
    install(root, "compute-sanitizer/libsanitizer-collection.so");
    assert_ok(tool_locate(TOOL_SANITIZER, &toolchain, &tool, &err), err);
    assert_contains(tool.program, "/compute-sanitizer/compute-sanitizer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernels_figures_are_those_of_the_report),
        cmocka_unit_test(advice_names_the_fault_and_its_line),
        cmocka_unit_test(each_step_of_a_reduction_gets_its_own_advice_and_the_last_no_alarm),
        cmocka_unit_test(quotes_in_a_line_of_source_shift_no_counter),
        cmocka_unit_test(a_stray_access_is_named_by_its_array_and_its_nearest_element),
        cmocka_unit_test(each_kind_of_error_gets_its_own_words),
        cmocka_unit_test(races_are_summed_by_their_lines_and_hazards_give_them_threads),
        cmocka_unit_test(a_sanitizer_that_cannot_work_is_trouble_and_no_finding),
        cmocka_unit_test(spoilt_output_still_gives_sound_json),
        cmocka_unit_test(counters_that_are_refused_come_with_the_remedy),
        cmocka_unit_test(the_real_programs_are_found_behind_their_scripts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
