// Runs every probe in conformance/recorded.tsv, and compares the results with the GPU's.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/emulator/conformance/probe.h"
#include "tests/emulator/rig.h"
#include "tests/test.h"

#define RECORDED "tests/emulator/conformance/recorded.tsv"

struct bound {
    int bits;
    uint64_t infinity;
    double ulps;
    double absolute; // only for f32
};

static struct bound bound_of(const char *text)
{
    char *end = NULL;
    struct bound bound = {.bits = (int)strtol(strchr(text, 'f') + 1, &end, 10)};
    bound.infinity = bound.bits == 64   ? 0x7FF0000000000000
                     : bound.bits == 32 ? 0x7F800000
                     : text[0] == 'b'   ? 0x7F80
                                        : 0x7C00;
    bound.ulps = strtod(end + 1, &end);
    bound.absolute = *end ? strtod(end + 1, NULL) : 0;
    return bound;
}

static bool element_is_close(struct bound bound, uint64_t got, uint64_t recorded)
{
    uint64_t magnitude = ~0ULL >> (65 - bound.bits);
    if ((got & magnitude) >= bound.infinity || (recorded & magnitude) >= bound.infinity) {
        return got == recorded;
    }
    union {
        uint32_t bits;
        float value;
    } a = {got}, b = {recorded};
    return (double)(got > recorded ? got - recorded : recorded - got) <= bound.ulps ||
           (bound.absolute > 0 && fabsf(a.value - b.value) <= bound.absolute);
}

static bool is_close(struct bound bound, uint64_t got, uint64_t recorded)
{
    if (bound.bits > 16) {
        return element_is_close(bound, got, recorded);
    }
    return element_is_close(bound, got & 0xFFFF, recorded & 0xFFFF) &&
           element_is_close(bound, got >> 16, recorded >> 16);
}

static bool matches(const char *bound, const char *probe, char *recorded,
                    const struct probe_outputs *outputs)
{
    if (strcmp(bound, "exact") == 0) {
        return strtoull(recorded, NULL, 16) == probe_hash(outputs);
    }
    for (int i = 0; i < PROBE_SAMPLES; i++) {
        uint64_t expected = strtoull(recorded, &recorded, 16);
        uint64_t got = outputs->words[probe_sampled_thread(i)];
        if (!is_close(bound_of(bound), got, expected)) {
            print_error("%s: thread %d has %" PRIx64 " for %" PRIx64 "\n", probe,
                        probe_sampled_thread(i), got, expected);
            return false;
        }
    }
    return true;
}

static void load_statements(struct rig *rig, const char *statements)
{
    AUTO_BUFFER struct buffer ptx = {0};
    struct error err;
    probe_write_module(statements, &ptx);
    assert_ok(rig_load_text(rig, buffer_text(&ptx), &err), err);
}

static void compare_recorded(bool kernels)
{
    AUTO_RIG struct rig rig = rig_new(2);
    struct probe_inputs *inputs = rig_buffer(&rig, "inputs", sizeof *inputs);
    struct probe_outputs *outputs = rig_buffer(&rig, "outputs", sizeof *outputs);
    probe_fill(inputs);
    rig_load(&rig, "recorded");
    AUTO_BUFFER struct buffer table = {0};
    struct error err;
    assert_ok(file_read(RECORDED, &table, &err), err);
    int compared = 0;
    int different = 0;
    for (char *rest = table.data; rest && *rest;) {
        const char *bound = strsep(&rest, "\t");
        const char *probe = strsep(&rest, "\t");
        char *recorded = strsep(&rest, "\n");
        BUG_UNLESS(probe && recorded);
        if (probe_is_kernel(probe) != kernels) {
            continue;
        }
        if (!kernels) {
            load_statements(&rig, probe);
        }
        memset(outputs, 0, sizeof *outputs);
        rig_run(&rig, (struct rig_launch){kernels ? probe : "probe",
                                          {PROBE_BLOCKS},
                                          {PROBE_BLOCK_THREADS},
                                          .arguments = {ADDRESS(inputs), ADDRESS(outputs)}});
        probe_dump(probe, outputs);
        compared++;
        if (rig.report.fault || !matches(bound, probe, recorded, outputs)) {
            print_error("differs from the GPU: %s %s\n", probe, rig.report.message);
            different++;
        }
    }
    assert_true(compared > 0);
    assert_int_equal(different, 0);
}

static void instructions_compute_what_a_gpu_does(NO_STATE)
{
    compare_recorded(false);
}

static void kernels_compute_what_a_gpu_does(NO_STATE)
{
    compare_recorded(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_compute_what_a_gpu_does),
        cmocka_unit_test(kernels_compute_what_a_gpu_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
