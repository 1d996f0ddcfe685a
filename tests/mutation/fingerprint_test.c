// A fingerprint follows the code of either side, and not where that code stands in the file.
#include "judge/mutation/fingerprint.h"

#include "base/memory.h"
#include "tests/compiler/compiling.h"

static struct fingerprint compile(enum device_code_kind kind, const char *device, const char *host)
{
    AUTO_FREE char *source =
        string_format("__global__ void k(int *p) { __shared__ int s[%s; __syncthreads();\n"
                      "    *p = s[threadIdx.x ^ 1]; }\n"
                      "extern \"C\" void solve(int *p) { k<<<%s, 2>>>(p); }\n",
                      device, host);
    struct compile_request request = request_for(source);
    request.device_code = kind;
    AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_DONE);
    return fingerprint_of(&built);
}

static void check_kind(enum device_code_kind kind)
{
    struct fingerprint original = compile(kind, "8]; s[threadIdx.x] = *p", "1");
    struct fingerprint moved = compile(kind, "8];\n  s[threadIdx.x + 0] = 1 * *p", "2 - 1");
    assert_memory_equal(&original, &moved, sizeof original);
    struct fingerprint others[] = {compile(kind, "8]; s[threadIdx.x] = -*p", "1"),
                                   compile(kind, "7]; s[threadIdx.x] = *p", "1"),
                                   compile(kind, "8]; s[threadIdx.x] = *p", "2")};
    for (size_t i = 0; i < ARRAY_COUNT(others); i++) {
        assert_memory_not_equal(&original, &others[i], sizeof original);
    }
}

static void ptx_is_compared_without_its_lines(NO_STATE)
{
    check_kind(DEVICE_CODE_PTX);
}

static void cubin_is_compared_without_its_lines(NO_STATE)
{
    check_kind(DEVICE_CODE_CUBIN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ptx_is_compared_without_its_lines),
        cmocka_unit_test(cubin_is_compared_without_its_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
