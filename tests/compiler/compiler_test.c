// Sources that must compile, and what comes out.
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "judge/languages/cuda/source.h"
#include "tests/compiler/compiling.h"
#include "tests/scratch.h"

static char *scratch;

static int make_scratch(NO_STATE)
{
    scratch = scratch_new();
    return 0;
}

static int remove_scratch(NO_STATE)
{
    scratch_remove(&scratch);
    return 0;
}

static char *write_scratch(const char *name, const char *data, size_t bytes)
{
    char *path = string_format("%s/%s", scratch, name);
    struct error err;
    assert_ok(file_write(path, data, bytes, 0600, &err), err);
    return path;
}

static bool holds(const struct buffer *buffer, const char *text)
{
    return memmem(buffer_text(buffer), buffer->bytes, text, strlen(text));
}

static void the_library_exports_the_entry_and_imports_only_what_it_reaches(NO_STATE)
{
    struct compile_request request =
        request_for("#include \"solve.h\"\n#include <extra.h>\n"
                    "extern \"C\" { void reached_import(); void unreached_import(); }\n"
                    "__global__ void kernel(int *p) { *p = FROM_HEADER; }\n"
                    "extern \"C\" void solve(int *p) { kernel<<<1, 1>>>(p); reached_import(); }\n"
                    "int main() { unreached_import(); }\n");
    request.headers = &(struct compile_header){"extra.h", "#define FROM_HEADER 1\n"};
    request.header_count = 1;
    request.device_code = DEVICE_CODE_CUBIN;
    AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_DONE);
    assert_memory_equal(built.device_code.data, "\177ELF", 4);
    assert_true(holds(&built.device_code, ".text._Z6kernelPi"));
    assert_true(holds(&built.device_code, "solution.cu"));

    AUTO_FREE char *library = write_scratch("library", built.library.data, built.library.bytes);
    AUTO_FREE char *symbols = string_format("%s/symbols", scratch);
    run_program((const char *[]){"sh", "-c", "nm -D \"$0\" >\"$1\"", library, symbols, NULL});
    AUTO_BUFFER struct buffer listed = {0};
    struct error err;
    assert_ok(file_read(symbols, &listed, &err), err);
    assert_true(holds(&listed, " T " COMPILER_ENTRY_SYMBOL "\n"));
    assert_true(holds(&listed, " U reached_import\n"));
    assert_true(holds(&listed, " U __cudaRegisterFunction\n"));
    assert_false(holds(&listed, "unreached_import") || holds(&listed, " solve\n") ||
                 holds(&listed, " main\n") || holds(&listed, "_Z6kernel"));
}

// Drops the table of files and the debugging names after it, which depend on the source's path.
static char *without_paths(const char *ptx)
{
    const char *files = strstr(ptx, "	.file");
    assert_non_null(files);
    return string_format("%.*s", (int)(files - ptx), ptx);
}

static void device_code_is_that_of_plain_nvcc(NO_STATE)
{
    // With no includes, it leans on what nvcc's own headers bring in.
    static const char source[] =
        "using namespace std;\n"
        "__constant__ float scale[4];\n"
        "template <typename T> __global__ void kernel(T *p, short *q, int n) {\n"
        "    __shared__ T tile[64];\n"
        "    T most = numeric_limits<T>::lowest();\n"
        "    for (int i = threadIdx.x; i < n; i += 64) most = std::max(most, p[i] / scale[i & "
        "3]);\n"
        "    tile[threadIdx.x] = expf(most) + __shfl_down_sync(~0u, most, 1);\n"
        "    __syncthreads();\n"
        "    auto pair = make_pair(max(q[0], q[1]), abs(tile[63 - threadIdx.x]));\n"
        "    p[threadIdx.x] = pair.second * sizeof pair.first + is_same<T, float>::value;\n"
        "}\n"
        "void solve(float *p, short *q, int n) { kernel<<<1, 64>>>(p, q, std::min(n, INT_MAX)); "
        "}\n";
    struct compile_request request = request_for(source);
    AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_DONE);

    AUTO_BUFFER struct buffer unit = {0};
    source_assemble(&request, &unit);
    AUTO_FREE char *input = write_scratch("plain.cu", unit.data, unit.bytes);
    AUTO_FREE char *output = string_format("%s/plain.ptx", scratch);
    run_program((const char *[]){test_toolchain()->nvcc, "-O3", "-arch=compute_90a", "-ptx",
                                 "-lineinfo", "--expt-relaxed-constexpr", input, "-o", output,
                                 NULL});
    AUTO_BUFFER struct buffer plain = {0};
    struct error err;
    assert_ok(file_read(output, &plain, &err), err);
    AUTO_FREE char *expected = without_paths(buffer_text(&plain));
    AUTO_FREE char *actual = without_paths(buffer_text(&built.device_code));
    assert_contains(actual, "shfl.sync.down");
    assert_string_equal(actual, expected);
}

static void host_and_device_agree_on_private_names(NO_STATE)
{
    struct compile_request request =
        request_for("namespace { __global__ void hidden(int *p) { *p = 1; } }\n"
                    "void solve(int *p) { hidden<<<1, 1>>>(p); }\n");
    AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_DONE);
    const char *entry = strstr(buffer_text(&built.device_code), ".entry ");
    assert_non_null(entry);
    entry += strlen(".entry ");
    AUTO_FREE char *name = string_format("%.*s", (int)strcspn(entry, "("), entry);
    assert_contains(name, "_GLOBAL__N_");
    assert_true(holds(&built.library, name));
}

static void rare_features_are_there_for_those_who_use_them(NO_STATE)
{
    struct compile_request request =
        request_for("#define ON_DEVICE __device__\n"
                    "template <typename F> __global__ void apply(F f, double *p) { *p = f(*p); }\n"
                    "void solve(double *p) {\n"
                    "    double k = std::cyl_bessel_j(0.0, 1.0);\n"
                    "    apply<<<1, 1>>>([=] ON_DEVICE(double x) { return x * k; }, p);\n"
                    "}\n");
    AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_DONE);
    assert_true(holds(&built.device_code, "mul.f64"));
    assert_string_equal(buffer_text(&built.output), "");
}

static void options_reach_the_device_code(NO_STATE)
{
    struct compile_request request =
        request_for("__global__ void kernel(float *p) { p[0] /= p[1]; }\nvoid solve() {}\n");
    request.architecture = "86";
    request.fast_math = request.debug = true;
    AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_DONE);
    assert_true(holds(&built.device_code, ".target sm_86, debug"));
    assert_true(holds(&built.device_code, "div.approx.ftz"));
}

static void source_chooses_options_from_the_list(NO_STATE)
{
    struct compile_request request = request_for(
        "__global__ void kernel(float *p) { p[0] /= p[1]; }\r\n"
        "  //nvcc-options: -use_fast_math -maxrregcount 32\t--std=c++20 --restrict\r\n"
        "// nvcc-options: --fmad=false --extra-device-vectorization -prec-sqrt=true --ftz true\r\n"
        "// // nvcc-options: --prec-div=true\n"
        "consteval int one() { return 1; }\nvoid solve() {}\n");
    AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_DONE);
    assert_true(holds(&built.device_code, "div.approx.ftz"));
    assert_string_equal(buffer_text(&built.output), "");

    static const char *const refused[][2] = {
        {"\n// nvcc-options: -Xcompiler -fplugin=x",
         "solution.cu(2): error: -Xcompiler is not one of"},
        {"// nvcc-options: --maxrregcount=64;id", "takes a number from 24 to 255"},
        {"// nvcc-options: --maxrregcount", "takes a number"},
        {"// nvcc-options: --ftz=1", "takes true or false"},
        {"// nvcc-options: --restrict=yes", "takes no value"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(refused); i++) {
        request = request_for(refused[i][0]);
        AUTO_COMPILATION struct compilation bad = compile_expecting(&request, COMPILE_REJECTED);
        assert_true(holds(&bad.output, refused[i][1]));
    }
}

#define TEXT(literal) {literal, sizeof(literal) - 1}

static void line_ends_and_marks_make_no_difference(NO_STATE)
{
    static const struct {
        const char *data;
        size_t bytes;
    } saved[] = {
        TEXT("a\n\nb"),
        TEXT("a\r\n\r\nb\r\n"),
        TEXT("a\r\rb\r"),
        TEXT("\xef\xbb\xbf"
             "a\n\r\nb\n"),
        TEXT("a\n\nb\r\n\x1a"),
    };
    for (size_t i = 0; i < ARRAY_COUNT(saved); i++) {
        struct compile_request request = {.file_name = "my \"x\".cu",
                                          .source = saved[i].data,
                                          .source_bytes = saved[i].bytes,
                                          .entry = "entry"};
        AUTO_BUFFER struct buffer unit = {0};
        source_assemble(&request, &unit);
        assert_string_equal(buffer_text(&unit), "#line 1 \"my _x_.cu\"\na\n\nb\n\n"
                                                "#line 1 \"" COMPILER_ENTRY_FILE "\"\nentry\n");
    }
}

static void a_file_from_an_old_editor_gives_the_same_code(NO_STATE)
{
    struct compile_request clean = request_for("//\n//\n__global__ void kernel(int *p)\n"
                                               "{ *p = 7; }\nvoid solve() {}\n");
    // Latin-1, then GBK that ends in the byte of a backslash.
    struct compile_request saved = request_for(
        "\xef\xbb\xbf// caf\xe9\r\n// \xd6\xd0\xd5\\\r\n__global__ void kernel(int *p)\r"
        "{ *p = 7; }\r\nvoid solve() {} // \\\x1a");
    AUTO_COMPILATION struct compilation expected = compile_expecting(&clean, COMPILE_DONE);
    AUTO_COMPILATION struct compilation actual = compile_expecting(&saved, COMPILE_DONE);
    assert_string_equal(buffer_text(&actual.device_code), buffer_text(&expected.device_code));
    assert_string_equal(buffer_text(&actual.output), "");
    assert_true(holds(&actual.device_code, ".file\t1 \"solution.cu\""));
    assert_true(holds(&actual.device_code, ".loc\t1 4 "));
}

// Only a cached request can succeed when it has no time to build.
static void assert_cached(struct compile_request request, const struct compilation *expected)
{
    request.wall_ms = 1;
    AUTO_COMPILATION struct compilation found =
        compile_expecting(&request, expected ? COMPILE_DONE : COMPILE_TIME_LIMIT);
    if (expected) {
        assert_int_equal(found.library.bytes, expected->library.bytes);
        assert_memory_equal(found.library.data, expected->library.data, found.library.bytes);
        assert_string_equal(buffer_text(&found.device_code), buffer_text(&expected->device_code));
    }
}

static void kept_builds_answer_only_the_same_request(NO_STATE)
{
    setenv("WARPJUDGE_CACHE", scratch, true);
    struct compile_request request = request_for("void solve() {}");
    request.keep = true;
    AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_DONE);
    assert_cached(request, &built);

    struct compile_request others[] = {request, request, request, request, request,
                                       request, request, request, request};
    others[0].source = "void solve() { ";
    others[1].entry = "";
    others[2].file_name = "other.cu";
    others[3].architecture = "86";
    others[4].device_code = DEVICE_CODE_CUBIN;
    others[5].fast_math = true;
    others[6].debug = true;
    others[7].keep = false;
    others[8].headers = &(struct compile_header){"solve.h", "// more"};
    others[8].header_count = 1;
    for (size_t i = 0; i < ARRAY_COUNT(others); i++) {
        assert_cached(others[i], NULL);
    }

    AUTO_FREE char *pattern = string_format("%s/compiled/*", scratch);
    glob_t entries;
    assert_true(glob(pattern, 0, NULL, &entries) == 0 && entries.gl_pathc == 1);
    assert_int_equal(truncate(entries.gl_pathv[0], 1000), 0);
    globfree(&entries);
    assert_cached(request, NULL);

    AUTO_FREE char *no_folder = write_scratch("no-folder", "", 0);
    setenv("WARPJUDGE_CACHE", no_folder, true);
    AUTO_COMPILATION struct compilation unkept = compile_expecting(&request, COMPILE_DONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_exports_the_entry_and_imports_only_what_it_reaches),
        cmocka_unit_test(device_code_is_that_of_plain_nvcc),
        cmocka_unit_test(host_and_device_agree_on_private_names),
        cmocka_unit_test(rare_features_are_there_for_those_who_use_them),
        cmocka_unit_test(options_reach_the_device_code),
        cmocka_unit_test(source_chooses_options_from_the_list),
        cmocka_unit_test(line_ends_and_marks_make_no_difference),
        cmocka_unit_test(a_file_from_an_old_editor_gives_the_same_code),
        cmocka_unit_test(kept_builds_answer_only_the_same_request),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
