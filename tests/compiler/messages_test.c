// Diagnostics, from what the real tools print.
#include "base/memory.h"
#include "tests/compiler/compiling.h"
#include "tests/records.h"

static cJSON *diagnose(const char *source, const char *file_name)
{
    struct compile_request request = request_for(source);
    AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_REJECTED);
    assert_null(strstr(buffer_text(&built.output), "warpjudge-source"));
    return LIST_AS_JSON(result_diagnostic,
                        compiler_diagnostics(buffer_text(&built.output), file_name));
}

// Some diagnostic at `line` must have `part` in its member `key`.
static void assert_says(const cJSON *diagnostics, int line, const char *key, const char *part)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, diagnostics) {
        if (json_number_or(item, "line", -1) == line &&
            strstr(json_string_or(item, key, ""), part)) {
            return;
        }
    }
    AUTO_FREE char *all = json_print(diagnostics);
    fail_msg("no %s at line %d has \"%s\": %s", key, line, part, all);
}

static void front_end_messages_have_their_lines_with_errors_first(NO_STATE)
{
    AUTO_JSON cJSON *found = diagnose("#warning careful\r\n"
                                      "struct S {};\r\n"
                                      "void f(S s) { std::max(s, s); }\r\n"
                                      "void solve() {\r\n"
                                      "                 std::min(1, 2.0);\r\n"
                                      "}\r\n",
                                      "solution.cu");
    assert_int_equal(cJSON_GetArraySize(found), 3);
    assert_says(found, 3, "message", "operand types are: const S < const S");
    assert_says(found, 5, "message", "list\nargument types are: (int, double)");
    assert_says(found, 1, "message", "careful");
    assert_string_equal(json_string_or(cJSON_GetArrayItem(found, 0), "severity", ""), "error");
    assert_string_equal(json_string_or(cJSON_GetArrayItem(found, 2), "severity", ""), "warning");
}

static void preprocessor_messages_have_columns(NO_STATE)
{
    AUTO_JSON cJSON *found = diagnose("\n#include <absent.h>\n", "solution.cu");
    AUTO_FREE char *text = json_print(found);
    assert_string_equal(text, "[{\"line\":2,\"column\":10,\"severity\":\"error\","
                              "\"message\":\"absent.h: No such file or directory\"}]");
}

static void an_error_in_a_header_counts_at_its_include(NO_STATE)
{
    AUTO_JSON cJSON *found = diagnose("\n\n\n#include <varargs.h>\n", "solution.cu");
    assert_says(found, 4, "message", "varargs.h");
}

static void errors_in_the_entry_are_kept_apart(NO_STATE)
{
    AUTO_JSON cJSON *in_entry = diagnose("void solv() {}", COMPILER_ENTRY_FILE);
    assert_says(in_entry, 1, "message", "\"solve\" is undefined");
    AUTO_JSON cJSON *in_source = diagnose("void solv() {}", "solution.cu");
    assert_int_equal(cJSON_GetArraySize(in_source), 0);
}

static void ptxas_messages_have_a_source_line_where_there_is_one(NO_STATE)
{
    AUTO_JSON cJSON *placed = diagnose("__global__ void k(float *p) {\n  *p = 1;\n"
                                       "  asm volatile(\"frob.f32;\");\n}\nvoid solve() {}",
                                       "solution.cu");
    assert_int_equal(cJSON_GetArraySize(placed), 1);
    assert_says(placed, 3, "message", "frob");

    AUTO_JSON cJSON *unplaced =
        diagnose("__global__ void k(int *p) { __shared__ int s[99999]; s[*p] = 1; *p = s[9]; }\n"
                 "void solve() {}",
                 "solution.cu");
    assert_says(unplaced, 0, "fix", "extern __shared__");
}

static void old_idioms_and_missing_includes_come_with_a_fix(NO_STATE)
{
    static const struct {
        const char *statement;
        const char *fix;
        const char *since; // the toolkit's version
    } rows[] = {
        {"texture<float, 1> t;", "__ldg", "12"},
        {"cudaBindTexture(0, 0, p, 4);", "__ldg", "12"},
        {"f0<<<1, 1>>>(p);", "__global__", "12"},
        {"int i = 0 *p = 1 i++;", "semicolon", "12"},
        {"*p = cudaDeviceProp().deviceOverlap;", "asyncEngineCount", "13"},
        {"half h;", "cuda_fp16.h", "12"},
        {"*p = FLT_MAX;", "cfloat", "12"},
        {"uint32_t u;", "cstdint", "12"},
        {"cudaMemPrefetchAsync(p, 4, 0);", "cudaMemLocationTypeDevice", "13"},
        {"*p = cudaDeviceProp().clockRate;", "cudaDevAttrClockRate", "13"},
        {"*p = cudaDeviceProp().memoryClockRate;", "cudaDevAttrMemoryClockRate", "13"},
        {"cudaThreadSynchronize();", "cudaDeviceSynchronize", "13"},
    };
    AUTO_BUFFER struct buffer source = {0};
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        buffer_printf(&source, "void f%zu(float *p) { %s }\n", i, rows[i].statement);
    }
    AUTO_JSON cJSON *found = diagnose(buffer_text(&source), "solution.cu");
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        if (strverscmp(test_toolchain()->version, rows[i].since) >= 0) {
            assert_says(found, (int)i + 1, "fix", rows[i].fix);
        }
    }
}

static void old_warp_functions_come_with_a_fix(NO_STATE)
{
    AUTO_JSON cJSON *found = diagnose("__global__ void k() { __shfl(1.f, 1);\n"
                                      "__shfl_down(1.f, 1);\n"
                                      "__shfl_up(1.f, 1);\n"
                                      "__shfl_xor(1.f, 1);\n"
                                      "__any(1); }\n"
                                      "void solve() {}",
                                      "solution.cu");
    const char *fixes[] = {"__shfl_sync(", "__shfl_down_sync(", "__shfl_up_sync(",
                           "__shfl_xor_sync(", "__any_sync("};
    for (size_t i = 0; i < ARRAY_COUNT(fixes); i++) {
        assert_says(found, (int)i + 1, "fix", fixes[i]);
    }
}

static void repeats_quoted_source_and_other_files_are_left_out(NO_STATE)
{
    AUTO_JSON cJSON *found = LIST_AS_JSON(
        result_diagnostic, compiler_diagnostics("a (1).cu(3): warning #1-D: caf\xe9\n"
                                                "  a (1).cu(4): error: quoted\n"
                                                "  ^\n"
                                                "a (1).cu(3): warning #1-D: caf\xe9\n"
                                                "a (1).cu(3): note #2-D: an error: here\n"
                                                "a (1).cuh(5): error: other\n"
                                                "a (1).cu(",
                                                "a (1).cu"));
    AUTO_FREE char *text = json_print(found);
    assert_string_equal(text, "[{\"line\":3,\"column\":0,\"severity\":\"warning\","
                              "\"message\":\"caf\xef\xbf\xbd\"}]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(front_end_messages_have_their_lines_with_errors_first),
        cmocka_unit_test(preprocessor_messages_have_columns),
        cmocka_unit_test(an_error_in_a_header_counts_at_its_include),
        cmocka_unit_test(errors_in_the_entry_are_kept_apart),
        cmocka_unit_test(ptxas_messages_have_a_source_line_where_there_is_one),
        cmocka_unit_test(old_idioms_and_missing_includes_come_with_a_fix),
        cmocka_unit_test(old_warp_functions_come_with_a_fix),
        cmocka_unit_test(repeats_quoted_source_and_other_files_are_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
