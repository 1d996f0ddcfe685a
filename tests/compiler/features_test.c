// What a build has only where it is needed or provided: relocatable code, managed variables,
// CUTLASS.
#include <stdlib.h>

#include "base/memory.h"
#include "judge/languages/cuda/cache.h"
#include "tests/compiler/compiling.h"
#include "tests/records.h"
#include "tests/scratch.h"

#define USES_CUTLASS                                                                               \
    "#include <cutlass/version.h>\n#include <cutlass/util/extra.h>\n"                              \
    "static_assert(CUTLASS_MINOR == EXTRA);\nvoid solve() {}\n"

static bool is_linked_with_the_device_runtime(const char *source)
{
    struct compile_request request = request_for(source);
    request.device_code = DEVICE_CODE_CUBIN;
    AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_DONE);
    assert_int_equal(built.output.bytes, 0);
    return memmem(built.device_code.data, built.device_code.bytes, "nvlink", strlen("nvlink"));
}

static void only_the_compilers_word_makes_code_relocatable(NO_STATE)
{
    assert_true(is_linked_with_the_device_runtime(
        "__global__ void k(int *p) { *p = cudaGetLastError(); }\nvoid solve() {}\n"));
    assert_false(is_linked_with_the_device_runtime(
        "__global__ void k() { /* k<<<1, 1>>>(); requires separate compilation mode */ }\n"
        "void solve() {}\n"));
}

static void forbidden_libraries_are_found_however_they_are_included(NO_STATE)
{
    static const char *const sources[][2] = {
        {"\n#include <cub/version.cuh>\n", "solution.cu:2: error: this line includes CUB"},
        {"#define H \"thrust/version.h\"\n#ifndef __CUDA_ARCH__\n#include H\n#endif\n",
         "solution.cu:3: error: this line includes Thrust"},
        {"#ifdef __CUDA_ARCH__\n#include <cuda/../cub/version.cuh>\n#endif\nvoid solve() {}\n",
         "solution.cu:2: error: this line includes CUB"},
        {"#include <stdio.h>\n#include \"mine.h\"\n",
         "solution.cu:2: error: this line includes CUB"},
        {"// #include <cub/cub.cuh>\n#if 0\n#include <thrust/sort.h>\n#endif\n"
         "#include <cuda/std/cstdint>\nnamespace cub {}\nvoid solve() {}\n",
         NULL},
    };
    for (size_t i = 0; i < ARRAY_COUNT(sources); i++) {
        struct compile_request request = request_for(sources[i][0]);
        request.forbids_cub_and_thrust = true;
        request.headers = &(struct compile_header){"mine.h", "#include <cub/version.cuh>\n"};
        request.header_count = 1;
        AUTO_COMPILATION struct compilation built =
            compile_expecting(&request, sources[i][1] ? COMPILE_REJECTED : COMPILE_DONE);
        assert_contains(buffer_text(&built.output), sources[i][1] ?: "");
    }
}

static void managed_variables_keep_debug_builds_and_lines_of_errors(NO_STATE)
{
#define MANAGED "__managed__ int n = 1, nn[2];\n__global__ void k() {\n    nn[1] = n;\n"
    struct compile_request request = request_for(MANAGED "}\nvoid solve() {}\n");
    request.debug = true;
    AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_DONE);
    assert_null(strstr(buffer_text(&built.device_code), ".managed"));

    request = request_for(MANAGED "    asm volatile(\"nonsense;\");\n}\nvoid solve() {}\n");
    AUTO_COMPILATION struct compilation failed = compile_expecting(&request, COMPILE_REJECTED);
    assert_contains(buffer_text(&failed.output), "solution.cu(4): error");
}

static bool find_with_cutlass(const char *folder, struct toolchain *toolchain, struct error *err)
{
    setenv("WARPJUDGE_CUTLASS", folder, true);
    bool found = toolchain_find(&(struct target){0}, toolchain, err);
    unsetenv("WARPJUDGE_CUTLASS");
    return found;
}

static void cutlass_is_there_where_the_operator_provides_it(NO_STATE)
{
    AUTO_SCRATCH char *folder = scratch_new();
    struct toolchain toolchain;
    struct error err;
    assert_false(find_with_cutlass(folder, &toolchain, &err));
    assert_contains(err.message, "WARPJUDGE_CUTLASS must name");

    scratch_write(folder, "include/cutlass/version.h",
                  "#define CUTLASS_MAJOR 3\n#define CUTLASS_MINOR 9\n#define CUTLASS_PATCH 2\n");
    scratch_write(folder, "tools/util/include/cutlass/util/extra.h", "#define EXTRA 9\n");
    assert_ok(find_with_cutlass(folder, &toolchain, &err), err);
    assert_string_equal(toolchain.cutlass.version, "3.9.2");
    assert_int_equal(toolchain.wall_ms, 3 * test_toolchain()->wall_ms);
    assert_true(toolchain.memory_bytes > test_toolchain()->memory_bytes);
    struct compile_request request = request_for(USES_CUTLASS);
    AUTO_COMPILATION struct compilation built = {0};
    assert_ok(compiler_run(&toolchain, &request, -1, &built, &err), err);
    assert_int_equal(built.outcome, COMPILE_DONE);

    AUTO_FREE char *key = cache_path(&toolchain, &built.library);
    scratch_write(folder, "include/cutlass/version.h", "#define CUTLASS_MAJOR 4\n");
    assert_ok(find_with_cutlass(folder, &toolchain, &err), err);
    AUTO_FREE char *upgraded_key = cache_path(&toolchain, &built.library);
    assert_string_not_equal(key, upgraded_key);
}

static void missing_cutlass_names_the_setting(NO_STATE)
{
    struct compile_request request = request_for(USES_CUTLASS);
    AUTO_COMPILATION struct compilation failed = compile_expecting(&request, COMPILE_REJECTED);
    AUTO_JSON cJSON *diagnostics = LIST_AS_JSON(
        result_diagnostic, compiler_diagnostics(buffer_text(&failed.output), "solution.cu"));
    assert_contains(json_string_or(cJSON_GetArrayItem(diagnostics, 0), "fix", NULL),
                    "WARPJUDGE_CUTLASS");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_compilers_word_makes_code_relocatable),
        cmocka_unit_test(forbidden_libraries_are_found_however_they_are_included),
        cmocka_unit_test(managed_variables_keep_debug_builds_and_lines_of_errors),
        cmocka_unit_test(cutlass_is_there_where_the_operator_provides_it),
        cmocka_unit_test(missing_cutlass_names_the_setting),
    };
    unsetenv("WARPJUDGE_CUTLASS");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
