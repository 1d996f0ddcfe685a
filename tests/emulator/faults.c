// What a kernel's author is told when the kernel goes wrong.
#include <math.h>

#include "base/file.h"
#include "tests/emulator/builds.h"

// The line of kernels/behaviour.cu that a comment marks with the kernel's name.
static int marked_line(const char *kernel)
{
    AUTO_BUFFER struct buffer source = {0};
    struct error err;
    assert_ok(file_read("tests/emulator/kernels/behaviour.cu", &source, &err), err);
    AUTO_FREE char *mark = string_format("// line:%s\n", kernel);
    const char *end = strstr(buffer_text(&source), mark);
    int line = 1;
    for (const char *at = buffer_text(&source); end && at < end; at++) {
        line += *at == '\n';
    }
    return line;
}

static void write_past_the_end_names_buffer_line_and_thread(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    float *out = rig_buffer(&rig, "C", 400);
    assert_int_equal(LAUNCH("store_at", 2, 64, ADDRESS(out), 0), EMULATOR_ILLEGAL_ADDRESS);
    AUTO_FREE char *expected = string_format("In kernel store_at at line %d, thread (36, 0, 0) of "
                                             "block (1, 0, 0) wrote element 100 of C, "
                                             "which has 100 elements of 4 bytes.",
                                             marked_line("store_at"));
    assert_string_equal(rig.report.message, expected);
    assert_int_equal(rig.report.line, marked_line("store_at"));
    assert_true(out[100] == 0);

    assert_int_equal(LAUNCH("store_at", 1, 32, ADDRESS(out), -3), EMULATOR_ILLEGAL_ADDRESS);
    assert_contains(rig.report.message, "wrote element -3 of C, which has 100");
    assert_ran(LAUNCH("store_at", 1, 100, ADDRESS(out), 0));
}

static void read_of_a_margin_is_only_a_note(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    float *in = rig_buffer(&rig, "A", 128);
    float *out = rig_buffer(&rig, "B", 128);
    in[32] = 5;
    assert_ran(LAUNCH("load_at", 1, 32, ADDRESS(in), ADDRESS(out), 0));
    assert_string_equal(rig.report.note, "");
    assert_ran(LAUNCH("load_at", 1, 32, ADDRESS(in), ADDRESS(out), 1));
    assert_contains(rig.report.note, "thread (31, 0, 0) of block (0, 0, 0) read element 32 of A");
    assert_true(out[31] == 5);
    assert_int_equal(LAUNCH("load_at", 1, 1, ADDRESS(in), ADDRESS(out), 32 + RIG_MARGIN_BYTES / 4),
                     EMULATOR_ILLEGAL_ADDRESS);
}

static void stray_pointers_are_told_apart(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    float *out = rig_buffer(&rig, "C", 128);
    assert_int_equal(LAUNCH("store_at", 1, 32, 0, 2), EMULATOR_ILLEGAL_ADDRESS);
    assert_contains(rig.report.message, "null pointer");
    assert_int_equal(LAUNCH("store_at", 1, 32, 1ULL << 50, 0), EMULATOR_ILLEGAL_ADDRESS);
    assert_contains(rig.report.message, "not device memory");
    // The low 32 bits of this offset are those of a good one.
    assert_int_equal(LAUNCH("store_at", 1, 32, ADDRESS(out), 1ULL << 30), EMULATOR_ILLEGAL_ADDRESS);
    float on_host = 0;
    assert_int_equal(LAUNCH("store_at", 1, 1, ADDRESS(&on_host), 0), EMULATOR_ILLEGAL_ADDRESS);
    assert_true(on_host == 0);
}

static void misaligned_vector_is_a_fault(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    float *in = rig_buffer(&rig, "A", 1024);
    float *out = rig_buffer(&rig, "B", 1024);
    assert_int_equal(LAUNCH("load_four", 1, 32, ADDRESS(in + 1), ADDRESS(out)),
                     EMULATOR_MISALIGNED_ADDRESS);
    assert_contains(rig.report.message, "offset 4 of A, an address that is not a multiple of 16");
    assert_int_equal(rig.report.line, marked_line("load_four"));
}

static void fault_in_a_header_has_the_callers_line(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    void *out = rig_buffer(&rig, "C", 16);
    assert_int_equal(LAUNCH("add_in_header", 1, 1, ADDRESS(out), 4), EMULATOR_ILLEGAL_ADDRESS);
    assert_int_equal(rig.report.line, marked_line("add_in_header"));
}

static void a_copy_lands_only_when_its_group_is_awaited(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *ones = rig_buffer(&rig, "ones", 3 * sizeof(int));
    int *landed = rig_buffer(&rig, "landed", 4 * sizeof(int));
    ones[0] = ones[1] = ones[2] = 1;
    assert_ran(LAUNCH("copies_in_groups", 1, 1, ADDRESS(ones), ADDRESS(landed)));
    assert_memory_equal(landed, ((int[]){0, 1, 3, 7}), 4 * sizeof(int));
}

static void unset_shared_memory_spoils_a_sum_a_maximum_and_a_minimum(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    float *out = rig_buffer(&rig, "out", 4 * sizeof(float));
    assert_ran(LAUNCH("unset_shared", 4, 1, ADDRESS(out)));
    assert_true(isnan(out[0]) && isnan(out[2]));
    assert_true(out[1] > 1e30F && out[3] < -1e30F);
}

static void shared_memory_is_checked_and_starts_as_nan(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    uint32_t *out = rig_buffer(&rig, "out", 4);
    assert_ran(LAUNCH("shared_at", 1, 1, ADDRESS(out), 0));
    assert_ran(LAUNCH("shared_at", 1, 1, ADDRESS(out), 63));
    assert_int_equal(*out, 0xFFF5FFF5);
    assert_int_equal(LAUNCH("shared_at", 1, 1, ADDRESS(out), 64), EMULATOR_ILLEGAL_ADDRESS);
    assert_contains(rig.report.message, "element 64 of the block's shared memory, which has 64");
    assert_int_equal(rig.report.line, marked_line("shared_at"));
    assert_int_equal(LAUNCH("shared_at", 1, 1, ADDRESS(out), -1000), EMULATOR_ILLEGAL_ADDRESS);
    assert_contains(rig.report.message, "element -1000 of");

    struct rig_launch launch = {"dynamic_shared_at", .arguments = {ADDRESS(out), 9},
                                .shared_bytes = 40};
    assert_ran(rig_run(&rig, launch));
    assert_int_equal(*out, 42);
    launch.shared_bytes = 36;
    assert_int_equal(rig_run(&rig, launch), EMULATOR_ILLEGAL_ADDRESS);
}

static void local_memory_and_parameters_are_checked(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *out = rig_buffer(&rig, "out", 160);
    assert_ran(LAUNCH("local_at", 1, 40, ADDRESS(out), 7));
    assert_int_equal(out[39], 7 * 39);
    assert_int_equal(LAUNCH("local_at", 1, 40, ADDRESS(out), 100), EMULATOR_ILLEGAL_ADDRESS);
    assert_contains(rig.report.message, "the thread's local memory");
    assert_int_equal(rig.report.line, marked_line("local_at"));

    assert_ran(LAUNCH("parameter_at", 1, 1, ADDRESS(out), 0x0004FFFD00020001, 2));
    assert_true(*out == -3);
    assert_int_equal(LAUNCH("parameter_at", 1, 1, ADDRESS(out), 0, 6), EMULATOR_ILLEGAL_ADDRESS);
    assert_contains(rig.report.message, "the kernel's parameters");
}

static void variables_are_checked_by_name(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *out = rig_buffer(&rig, "out", 4);
    assert_int_equal(LAUNCH("use_variables", 1, 1, ADDRESS(out), 3), EMULATOR_ILLEGAL_ADDRESS);
    assert_contains(rig.report.message, "element 3 of counts");
    assert_int_equal(LAUNCH("write_constant", 1, 1, 0), EMULATOR_ILLEGAL_ADDRESS);
    assert_contains(rig.report.message, "wrote to primes, which is constant");
}

static void assertion_and_trap_name_the_thread(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    assert_ran(LAUNCH("check_small", 1, 64, 64));
    assert_int_equal(LAUNCH("check_small", 1, 64, 50), EMULATOR_ASSERT);
    assert_contains(rig.report.message,
                    "thread (50, 0, 0) of block (0, 0, 0) failed the assertion `THREAD < limit`");
    assert_int_equal(rig.report.line, marked_line("check_small"));
    assert_int_equal(LAUNCH("trap_in_thread", 5000, 64, 4000 * 64 + 3), EMULATOR_TRAP);
    assert_contains(rig.report.message, "thread (3, 0, 0) of block (4000, 0, 0)");
}

static void unknown_instruction_fails_only_when_reached(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    assert_ran(LAUNCH("unknown_instruction", 1, 32, 0));
    assert_int_equal(LAUNCH("unknown_instruction", 1, 32, 1), EMULATOR_UNSUPPORTED);
    assert_contains(rig.report.message, "wgmma.fence.sync.aligned");
    assert_int_equal(rig.report.line, marked_line("unknown_instruction"));
}

static void waits_that_cannot_end_are_deadlocks(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *out = rig_buffer(&rig, "out", 4);
    assert_int_equal(LAUNCH("different_barriers", 1, 64, 0), EMULATOR_DEADLOCK);
    assert_contains(rig.report.message, "at barrier 1");
    assert_int_equal(rig.report.line, marked_line("different_barriers"));
    assert_int_equal(LAUNCH("shuffle_without_all", 1, 64, ADDRESS(out)), EMULATOR_DEADLOCK);
    assert_contains(rig.report.message, "mask 0xffffffff");
    assert_int_equal(rig.report.line, marked_line("shuffle_without_all"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(write_past_the_end_names_buffer_line_and_thread),
        cmocka_unit_test(read_of_a_margin_is_only_a_note),
        cmocka_unit_test(stray_pointers_are_told_apart),
        cmocka_unit_test(misaligned_vector_is_a_fault),
        cmocka_unit_test(fault_in_a_header_has_the_callers_line),
        cmocka_unit_test(a_copy_lands_only_when_its_group_is_awaited),
        cmocka_unit_test(unset_shared_memory_spoils_a_sum_a_maximum_and_a_minimum),
        cmocka_unit_test(shared_memory_is_checked_and_starts_as_nan),
        cmocka_unit_test(local_memory_and_parameters_are_checked),
        cmocka_unit_test(variables_are_checked_by_name),
        cmocka_unit_test(assertion_and_trap_name_the_thread),
        cmocka_unit_test(unknown_instruction_fails_only_when_reached),
        cmocka_unit_test(waits_that_cannot_end_are_deadlocks),
    };
    return RUN_ON_BOTH_BUILDS(tests);
}
