// The analyser's counts and hazards, on small kernels.
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/emulator/rig.h"
#include "tests/test.h"

#define DATA_WORDS 2048

struct bench {
    struct rig rig;
    int *data;
    struct analysis analysis;
};

static int open_bench(void **state)
{
    struct bench *bench = *state = memory_new(1, sizeof *bench);
    bench->rig = rig_new(2);
    rig_load(&bench->rig, "analysed");
    bench->data = rig_buffer(&bench->rig, "data", DATA_WORDS * sizeof(int));
    return 0;
}

static int close_bench(void **state)
{
    rig_free(&((struct bench *)*state)->rig);
    free(*state);
    return 0;
}

// Leaves the data zeroed.
static const struct analysis *analyse(void **state, const char *kernel, uint32_t threads, int n)
{
    struct bench *bench = *state;
    memset(&bench->analysis, 0, sizeof bench->analysis);
    struct rig_launch launch = {.kernel = kernel,
                                .block = {threads},
                                .arguments = {ADDRESS(bench->data), n},
                                .analysis = &bench->analysis};
    assert_int_equal(rig_run(&bench->rig, launch), EMULATOR_NO_FAULT);
    memset(bench->data, 0, DATA_WORDS * sizeof(int));
    return &bench->analysis;
}

// The first hazard of that kind, or NULL.
static const struct hazard *hazard_of(const struct analysis *analysis, enum hazard_kind kind)
{
    for (uint32_t i = 0; i < analysis->hazard_count; i++) {
        if (analysis->hazards[i].kind == kind) {
            return &analysis->hazards[i];
        }
    }
    return NULL;
}

static int line_named(const char *name)
{
    AUTO_BUFFER struct buffer source = {0};
    struct error err;
    assert_ok(file_read("tests/emulator/kernels/analysed.cu", &source, &err), err);
    AUTO_FREE char *comment = string_format("// %s\n", name);
    const char *found = strstr(buffer_text(&source), comment);
    int line = 1;
    for (const char *at = buffer_text(&source); found && at < found; at++) {
        line += *at == '\n';
    }
    return line;
}

static void assert_hazard(const struct analysis *analysis, enum hazard_kind kind, const char *first,
                          const char *second)
{
    const struct hazard *hazard = hazard_of(analysis, kind);
    assert_int_equal(hazard ? hazard->first.line : 0, line_named(first));
    assert_int_equal(hazard ? hazard->second.line : 0, second ? line_named(second) : 0);
}

static void a_stride_costs_sectors_and_wavefronts(void **state)
{
    static const int cases[][3] = {{0, 1, 1},  {1, 4, 1},  {2, 8, 2},
                                   {3, 12, 1}, {8, 32, 8}, {32, 32, 32}};
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        const struct traffic *traffic = analyse(state, "strided", 32, cases[i][0])->total.traffic;
        assert_int_equal(traffic[TRAFFIC_GLOBAL_LOADS].actual, cases[i][1]);
        assert_int_equal(traffic[TRAFFIC_GLOBAL_LOADS].ideal, cases[i][0] ? 4 : 1);
        assert_int_equal(traffic[TRAFFIC_GLOBAL_STORES].actual, 4);
        // The second access is a broadcast.
        assert_int_equal(traffic[TRAFFIC_SHARED].actual, cases[i][2] + 1);
        assert_int_equal(traffic[TRAFFIC_SHARED].ideal, 2);
    }
}

// The item that lane l takes, and the wavefronts that Nsight Compute counted on an H200 for a load
// and a store of 64 bits, and of 128.
// clang-format off
#define PATTERNS(X) \
    X(l, 2, 2, 4, 4) \
    X(0, 1, 2, 2, 4) \
    X(l/2, 1, 2, 2, 4) \
    X(l/4, 1, 2, 2, 4) \
    X(l/8, 1, 2, 2, 4) \
    X(l/16, 1, 2, 2, 4) \
    X(l%2, 1, 2, 2, 4) \
    X(l%4, 2, 2, 4, 4) \
    X(l%8, 2, 2, 4, 4) \
    X(l%16, 2, 2, 4, 4) \
    X(2*l, 4, 4, 8, 8) \
    X(4*l, 8, 8, 16, 16) \
    X(l/2*2, 2, 2, 4, 4) \
    X(l/2*8, 8, 8, 16, 16) \
    X(l/4*8, 4, 4, 8, 8) \
    X(l/8*8, 2, 2, 4, 4) \
    X(l/16*16, 2, 2, 2, 4) \
    X(l%2*16, 4, 4, 8, 8) \
    X(l%4*8, 4, 4, 16, 16) \
    X(l%16*2, 4, 4, 8, 8) \
    X(l%8*2, 2, 2, 8, 8) \
    X(l/4*2+l%2, 1, 2, 2, 4) \
    X(l/16*8+l%16/2, 1, 2, 2, 4) \
    X((l<16)?l/2:8+l/4*2+l%2, 2, 2, 2, 4) \
    X((l<16)?l/2:l, 2, 2, 3, 4) \
    X((l<8)?l:-1, 1, 1, 1, 1) \
    X((l<16)?l:-1, 1, 1, 2, 2) \
    X((l%16<8)?l%16:-1, 2, 2, 2, 2) \
    X((l%2)?-1:l/2, 1, 2, 2, 4) \
    X((l%4)?-1:l/4, 1, 2, 2, 4) \
    X(l?-1:0, 1, 1, 1, 1) \
    X((l%16)?-1:l/16, 1, 2, 2, 2) \
    X((l%8)?-1:l/8, 1, 2, 2, 4) \
    X((l<3||l==16)?l:-1, 2, 2, 2, 2) \
    X(l%16/2, 1, 2, 2, 4) \
    X(l*7%32, 2, 2, 4, 4) \
    X((l>15)?l/2:-1, 1, 1, 1, 2) \
    X(l/2%4+l/16*4, 1, 2, 2, 4)
// clang-format on

#define WAVEFRONTS(item, ...) {__VA_ARGS__},
#define ITEM(item, ...) (item),

static void wide_accesses_take_the_wavefronts_of_a_gpu(void **state)
{
    static const char *const kernels[] = {"load64", "store64", "load128", "store128"};
    static const int recorded[][4] = {PATTERNS(WAVEFRONTS)};
    struct bench *bench = *state;
    for (size_t pattern = 0; pattern < ARRAY_COUNT(recorded); pattern++) {
        for (size_t k = 0; k < ARRAY_COUNT(kernels); k++) {
            for (int l = 0; l < 32; l++) {
                bench->data[l] = (const int[]){PATTERNS(ITEM)}[pattern];
            }
            int got = (int)analyse(state, kernels[k], 32, 0)->total.traffic[TRAFFIC_SHARED].actual;
            if (got != recorded[pattern][k]) {
                fail_msg("pattern %zu, %s: %d, not %d", pattern, kernels[k], got,
                         recorded[pattern][k]);
            }
        }
    }
}

static void only_unordered_accesses_race(void **state)
{
    static const struct {
        const char *kernel;
        int n;
        bool races;
    } cases[] = {
        {"with_lane", 0, true},       {"with_lane", 1, false},  {"with_lane", 2, false},
        {"with_warp", 0, true},       {"with_warp", 1, true},   {"with_warp", 2, false},
        {"half_warps", 1, false},     {"half_warps", 16, true}, {"pipeline", 0, true},
        {"pipeline", 1, false},       {"bytes", 0, false},      {"count", 1, false},
        {"reuse", 1, false},          {"one_place", 0, false},  {"returns_early", 40, false},
        {"skips_barrier", 64, false},
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        const struct analysis *analysis = analyse(state, cases[i].kernel, 64, cases[i].n);
        if (cases[i].races ? !hazard_of(analysis, HAZARD_READ_WRITE_RACE)
                           : analysis->hazard_count) {
            fail_msg("%s with %d has %u hazards", cases[i].kernel, cases[i].n,
                     analysis->hazard_count);
        }
    }
}

static void a_race_names_both_lines_and_threads(void **state)
{
    const struct analysis *analysis = analyse(state, "reuse", 64, 2);
    assert_hazard(analysis, HAZARD_READ_WRITE_RACE, "still_reads", "overwrites");
    assert_int_equal(analysis->hazards[0].first.thread[0] + analysis->hazards[0].second.thread[0],
                     63);
    assert_true(analysis->hazards[0].between_warps);
    assert_non_null(hazard_of(analyse(state, "one_place", 64, 1), HAZARD_WRITE_WRITE_RACE));
}

static void counting_on_zeros_is_found(void **state)
{
    assert_hazard(analyse(state, "count", 64, 0), HAZARD_UNINITIALISED, "adds", NULL);
}

static void divergent_barriers_are_found(void **state)
{
    for (int n = 16; n <= 32; n += 16) {
        const struct analysis *analysis = analyse(state, "skips_barrier", 64, n);
        assert_hazard(analysis, HAZARD_DIVERGENT_BARRIER, "waits", "goes_on");
        assert_int_equal(analysis->hazards[0].second.thread[0], n);
        assert_int_equal(analysis->total.divergent_branches, n == 16);
        assert_hazard(analyse(state, "two_barriers", 64, n), HAZARD_DIVERGENT_BARRIER,
                      "one_barrier", "another_barrier");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stride_costs_sectors_and_wavefronts),
        cmocka_unit_test(wide_accesses_take_the_wavefronts_of_a_gpu),
        cmocka_unit_test(only_unordered_accesses_race),
        cmocka_unit_test(a_race_names_both_lines_and_threads),
        cmocka_unit_test(counting_on_zeros_is_found),
        cmocka_unit_test(divergent_barriers_are_found),
    };
    return cmocka_run_group_tests(tests, open_bench, close_bench);
}
