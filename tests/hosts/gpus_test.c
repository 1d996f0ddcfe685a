#include <driver_types.h>

#include "base/buffer.h"
#include "host/gpus.h"
#include "judge/slots/gpu.h"
#include "tests/test.h"

static void gpus_are_those_that_cuda_would_see(NO_STATE)
{
    static const char *const rows[][2] = {
        {NULL, "0 1 2 "},   {"", ""},        {"2, 0", "2 0 "},
        {"1,-1,0", "1 "},   {"0,3,1", "0 "}, {"GPU-8932f937,MIG-1f,1", "GPU-8932f937 MIG-1f 1 "},
        {"NoDevFiles", ""},
    };
    AUTO_WORDS struct words installed = {0};
    words_add(&installed, "0", "1", "2");
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        AUTO_WORDS struct words names = {0};
        AUTO_BUFFER struct buffer joined = {0};
        gpus_list_visible(rows[i][0], &installed, &names);
        for (size_t k = 0; k < names.count; k++) {
            buffer_printf(&joined, "%s ", names.items[k]);
        }
        assert_string_equal(buffer_text(&joined), rows[i][1]);
    }
}

static void peak_bandwidth_is_the_makers_figure(NO_STATE)
{
    static const struct {
        int clock_khz, bus_bits, integrated, gb_per_s;
    } rows[] = {
        {2619000, 5120, 0, 3352}, // H100 SXM
        {10501000, 384, 0, 1008}, // RTX 4090
        {3200000, 256, 1, 204},   // Jetson AGX Orin
        {8533000, 256, 1, 273},   // GB10
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        struct device_info info = {.attributes = {
                                       [cudaDevAttrMemoryClockRate] = rows[i].clock_khz,
                                       [cudaDevAttrGlobalMemoryBusWidth] = rows[i].bus_bits,
                                       [cudaDevAttrIntegrated] = rows[i].integrated,
                                   }};
        assert_int_equal((int)(gpu_peak_bytes_per_s(&info) / 1e9), rows[i].gb_per_s);
    }
}

static void the_isolating_option_fits_how_kernels_reach_the_host(NO_STATE)
{
    struct device_info info = {0};
    assert_null(gpu_isolating_option(&info));
    info.attributes[cudaDevAttrPageableMemoryAccess] = 1;
    assert_string_equal(gpu_isolating_option(&info), "uvm_disable_hmm=1");
    info.attributes[cudaDevAttrPageableMemoryAccessUsesHostPageTables] = 1;
    assert_contains(gpu_isolating_option(&info), "uvm_ats_mode=0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gpus_are_those_that_cuda_would_see),
        cmocka_unit_test(peak_bandwidth_is_the_makers_figure),
        cmocka_unit_test(the_isolating_option_fits_how_kernels_reach_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
