// PTX that is wrong, unknown or damaged.
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/emulator/conformance/probe.h"
#include "tests/emulator/random.h"
#include "tests/emulator/rig.h"
#include "tests/test.h"

#define HEADER ".version 8.3\n.target sm_90a\n.address_size 64\n"

static void unreadable_module_is_refused_with_its_line(NO_STATE)
{
    static const char *const modules[] = {
        HEADER ".global .b8 x[2] = {1, 2, 3};",
        HEADER ".global .align 3 .b8 x[2];",
        HEADER ".global .u64 x = absent;",
        HEADER ".entry k() { ret;",
        HEADER ".entry k(.param .b8 p[99999]) {}",
        HEADER ".global .b64 x[99999999999][99999999];",
        HEADER "nonsense",
    };
    AUTO_RIG struct rig rig = rig_new(1);
    struct error err;
    for (size_t i = 0; i < ARRAY_COUNT(modules); i++) {
        assert_false(rig_load_text(&rig, modules[i], &err));
        assert_int_equal(err.kind, ERROR_UNSUPPORTED);
        assert_contains(err.message, "line 4 of the PTX");
    }
    assert_false(rig_load_text(&rig, "", &err));
    assert_false(rig_load_text(&rig, HEADER ".global .b8 huge[999999999];", &err));
    assert_int_equal(err.kind, ERROR_TOO_LARGE);
    assert_contains(err.message, "huge");
}

static void kernel_is_described(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_new(1);
    struct error err;
    assert_ok(rig_load_text(&rig,
                            HEADER ".shared .b8 unused[64]; .func helper() { ret; }\n"
                                   ".entry k(.param .u8 a, .param .align 16 .b8 b[20],\n"
                                   "         .param .u64 .ptr .align 1 c) .maxntid 16, 4, 1 {\n"
                                   ".local .b32 own[5]; .shared .f32 tile[4][8]; }",
                            &err),
              err);
    assert_null(emulator_kernel_find(rig.module, "helper"));
    struct emulator_kernel_info info =
        emulator_kernel_describe(emulator_kernel_find(rig.module, "k"));
    assert_int_equal(info.parameter_count, 3);
    assert_memory_equal(info.parameters, ((uint32_t[]){0, 1, 16, 20, 40, 8}), 24);
    assert_int_equal(info.static_shared_bytes, 128);
    assert_int_equal(info.local_bytes, 20);
    assert_int_equal(info.max_threads, 64);
}

static void kernel_that_cannot_be_decoded_says_why(NO_STATE)
{
    static const char *const cases[][2] = {
        {HEADER ".entry k() .explicitcluster .reqnctapercluster 2, 1, 1 { ret; }", "clusters"},
        {HEADER ".entry k() { bra nowhere; }", "the label nowhere"},
        {HEADER ".entry k() { .local .b8 vast[9999999]; }", "line 4"},
        {HEADER ".extern .func launch(); .entry k() { call launch, (); }", "the function launch"},
    };
    AUTO_RIG struct rig rig = rig_new(1);
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        struct error err;
        assert_ok(rig_load_text(&rig, cases[i][0], &err), err);
        assert_int_equal(rig_run(&rig, (struct rig_launch){.kernel = "k"}), EMULATOR_UNSUPPORTED);
        assert_contains(rig.report.message, cases[i][1]);
    }
}

struct bench {
    struct rig rig;
    struct rig_launch launch;
};

static struct bench bench_new(void)
{
    struct bench bench = {rig_new(1), {"probe", .block = {40}}};
    struct probe_inputs *inputs = rig_buffer(&bench.rig, "inputs", sizeof *inputs);
    probe_fill(inputs);
    bench.launch.arguments[0] = ADDRESS(inputs);
    bench.launch.arguments[1] =
        ADDRESS(rig_buffer(&bench.rig, "out", sizeof(struct probe_outputs)));
    return bench;
}

static void bench_free(struct bench *bench)
{
    rig_free(&bench->rig);
}

static void unknown_modifier_or_operand_is_never_ignored(NO_STATE)
{
    static const char *const statements[] = {
        "add.novel.f32 d32, a_f32, b_f32",    "add.sat.u32 d32, a_i32, b_i32",
        "add.ftz.f64 df64, a_f64, b_f64",     "add.u32 d32, a_i32, b_i32, c_i32",
        "add.u64 d64, a_i32, b_i32",          "add.u32 d32, a_i32, absent",
        "ld.global.novel.u32 d32, [cell]",    "ld.global.v8.u32 d32, [cell]",
        "cvt.rs.f16.f32 d16, a_f32",          "setp.lt.novel.s32 p, a_i32, b_i32",
        "atom.global.mul.u32 d32, [cell], 1", "mov.u32 d32, %pm0",
        "shfl.down.b32 d32, a_i32, 1, 31",    "bar.novel.sync 0",
        "slct.pred.s32 p, p, q, a_i32",       "vadd4.u32.u32.u32 d32.b0, a_i32, b_i32, c_i32",
    };
    CLEANUP(bench_free) struct bench bench = bench_new();
    for (size_t i = 0; i < ARRAY_COUNT(statements); i++) {
        AUTO_BUFFER struct buffer ptx = {0};
        struct error err;
        probe_write_module(statements[i], &ptx);
        assert_ok(rig_load_text(&bench.rig, buffer_text(&ptx), &err), err);
        assert_int_equal(rig_run(&bench.rig, bench.launch), EMULATOR_UNSUPPORTED);
        AUTO_FREE char *opcode =
            string_format("%.*s", (int)strcspn(statements[i], " "), statements[i]);
        assert_contains(bench.rig.report.message, opcode);
    }
}

// Changes one word or mark: drops it, or puts an awkward one, or another of the text's, in its
// place.
static void mutate(struct buffer *text, uint64_t *seed)
{
    static const char *const awkward[] = {"",
                                          "{",
                                          "}",
                                          "[",
                                          "]",
                                          ";",
                                          ",",
                                          "(",
                                          ")",
                                          "_",
                                          "|",
                                          "@",
                                          "!",
                                          "\"",
                                          "/*",
                                          "0",
                                          "-1",
                                          "33",
                                          "4096",
                                          "p",
                                          "d64",
                                          "d16",
                                          "v4",
                                          "b64",
                                          "b128",
                                          "pred",
                                          "shared",
                                          "param",
                                          "4294967296",
                                          "9223372036854775807",
                                          "-9223372036854775808"};
    static const char marks[] = " \t\n.,;[]{}()<>+";
    const char *old = buffer_text(text);
    size_t start = random_next(seed) % (text->bytes + 1);
    while (start && !strchr(marks, old[start - 1])) {
        start--;
    }
    size_t bytes = strcspn(old + start, marks);
    const char *other = old + random_next(seed) % (text->bytes + 1);
    other += strcspn(other, marks);
    other += strspn(other, marks);
    struct buffer changed = {0};
    buffer_append(&changed, old, start);
    if (random_next(seed) % 2) {
        buffer_puts(&changed, awkward[random_next(seed) % ARRAY_COUNT(awkward)]);
    } else {
        buffer_append(&changed, other, strcspn(other, marks));
    }
    buffer_puts(&changed, old + start + (bytes || !old[start] ? bytes : 1));
    buffer_free(text);
    *text = changed;
}

// WARPJUDGE_FUZZ_ROUNDS makes a longer search.
static int rounds(int usual)
{
    const char *factor = getenv("WARPJUDGE_FUZZ_ROUNDS");
    return usual * (factor ? (int)strtol(factor, NULL, 10) : 1);
}

// These have no branches, so each run ends.
static void damaged_statements_run_or_fault(NO_STATE)
{
    CLEANUP(bench_free) struct bench bench = bench_new();
    AUTO_BUFFER struct buffer table = {0};
    struct error err;
    assert_ok(file_read("tests/emulator/conformance/recorded.tsv", &table, &err), err);
    uint64_t seed = 2;
    int outcomes[2] = {0};
    for (const char *line = buffer_text(&table); *line; line = strchr(line, '\n') + 1) {
        const char *probe = strchr(line, '\t') + 1;
        for (int round = 0; round < rounds(4); round++) {
            AUTO_BUFFER struct buffer statements = {0};
            AUTO_BUFFER struct buffer ptx = {0};
            buffer_append(&statements, probe, strcspn(probe, "\t"));
            for (int i = 0; i <= round % 2; i++) {
                mutate(&statements, &seed);
            }
            probe_write_module(buffer_text(&statements), &ptx);
            if (rig_load_text(&bench.rig, buffer_text(&ptx), &err)) {
                bool faulted = rig_run(&bench.rig, bench.launch);
                assert_true(faulted == (bench.rig.report.message[0] != '\0'));
                outcomes[faulted]++;
            }
        }
    }
    assert_true(outcomes[0] > 100 && outcomes[1] > 100);
}

static int decode_all_kernels(struct rig *rig, const char *ptx)
{
    int count = 0;
    for (const char *at = ptx; (at = strstr(at, ".entry ")); at++) {
        const char *name = at + strlen(".entry ");
        AUTO_FREE char *copy = string_format("%.*s", (int)strcspn(name, "("), name);
        struct emulator_kernel *kernel = emulator_kernel_find(rig->module, copy);
        count += kernel && emulator_kernel_describe(kernel).max_threads <= 1024;
    }
    return count;
}

// A damaged kernel may loop for ever, so these are only decoded.
static void damaged_modules_decode_or_are_refused(NO_STATE)
{
    static const char *const builds[] = {"behaviour", "behaviour_debug", "recorded"};
    AUTO_RIG struct rig rig = rig_new(1);
    uint64_t seed = 3;
    int decoded = 0;
    for (int round = 0; round < rounds(120); round++) {
        AUTO_FREE char *original = rig_read_ptx(builds[round % ARRAY_COUNT(builds)]);
        AUTO_BUFFER struct buffer ptx = {0};
        struct error err;
        buffer_puts(&ptx, original);
        for (int i = 0; i <= round % 8; i++) {
            mutate(&ptx, &seed);
        }
        if (rig_load_text(&rig, buffer_text(&ptx), &err)) {
            decoded += decode_all_kernels(&rig, buffer_text(&ptx));
        } else {
            assert_true(err.kind == ERROR_UNSUPPORTED || err.kind == ERROR_TOO_LARGE);
        }
    }
    assert_true(decoded > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unreadable_module_is_refused_with_its_line),
        cmocka_unit_test(kernel_is_described),
        cmocka_unit_test(kernel_that_cannot_be_decoded_says_why),
        cmocka_unit_test(unknown_modifier_or_operand_is_never_ignored),
        cmocka_unit_test(damaged_statements_run_or_fault),
        cmocka_unit_test(damaged_modules_decode_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
