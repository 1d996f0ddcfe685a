// Calls, variables, and the functions that the driver provides.
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/emulator/builds.h"

static void lanes_recurse_through_different_pointers(NO_STATE)
{
    static const int fibonacci[] = {0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55};
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int64_t *out = rig_buffer(&rig, "out", 80 * sizeof *out);
    assert_ran(LAUNCH("call_by_pointer", 2, 40, ADDRESS(out), 0, 2, 0));
    for (int t = 0; t < 80; t++) {
        int n = t % 11;
        assert_int_equal(out[t], t % 2 ? n * (n + 1) / 2 : fibonacci[n]);
    }
}

static void endless_recursion_and_null_function_are_faults(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int64_t *out = rig_buffer(&rig, "out", 8);
    assert_int_equal(LAUNCH("call_by_pointer", 1, 1, ADDRESS(out), 1, 1, 1000000), EMULATOR_TRAP);
    assert_contains(rig.report.message, "overflowed its stack");
    assert_int_equal(LAUNCH("call_by_pointer", 1, 1, ADDRESS(out), 2, 1, 0),
                     EMULATOR_ILLEGAL_ADDRESS);
    assert_contains(rig.report.message, "no device function");
    assert_ran(LAUNCH("call_by_pointer", 1, 1, ADDRESS(out), 1, 1, 100));
    assert_int_equal(*out, 5050);
}

static void generic_pointers_reach_every_space(NO_STATE)
{
    static const int expected[] = {2051, 3062, 4073, 1204};
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *out = rig_buffer(&rig, "out", 64 * sizeof *out);
    assert_ran(LAUNCH("point_anywhere", 1, 64, ADDRESS(out)));
    for (int t = 0; t < 64; t++) {
        assert_int_equal(out[t], expected[t % 4]);
    }
}

static void lanes_branch_through_a_table(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *out = rig_buffer(&rig, "out", 32 * sizeof *out);
    assert_ran(LAUNCH("branch_by_table", 1, 32, ADDRESS(out)));
    for (int t = 0; t < 32; t++) {
        assert_int_equal(out[t], 10 + t % 3);
    }
}

static void variables_keep_their_values_until_reset(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *out = rig_buffer(&rig, "out", 4);
    uint64_t address = 0;
    size_t bytes = 0;
    assert_false(emulator_variable_find(rig.module, "absent", &address, &bytes));
    assert_true(emulator_variable_find(rig.module, "counts", &address, &bytes));
    assert_int_equal(bytes, 12);
    assert_ran(LAUNCH("use_variables", 1, 1, ADDRESS(out), 1));
    assert_ran(LAUNCH("use_variables", 1, 1, ADDRESS(out), 1));
    assert_int_equal(*out, 'e' * 1000 + 30);
    assert_ran(LAUNCH("use_variables", 1, 1, ADDRESS(out), 2));
    assert_memory_equal((void *)address, ((int[]){10, 30, 5}), 12);
    emulator_module_reset(rig.module);
    assert_memory_equal((void *)address, ((int[]){10, 20, 0}), 12);
}

static void heap_is_finite_and_catches_a_second_free(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *out = rig_buffer(&rig, "out", 200 * 64 * sizeof *out);
    assert_ran(LAUNCH("use_heap", 200, 64, ADDRESS(out), 1000, 1));
    for (int t = 0; t < 200 * 64; t++) {
        assert_int_equal(out[t], t);
    }
    emulator_module_reset(rig.module);
    assert_ran(LAUNCH("use_heap", 1, 2, ADDRESS(out), RIG_ARENA_BYTES / 2, 0));
    assert_true(out[0] == 0 && out[1] == -1);
    emulator_module_reset(rig.module);
    assert_ran(LAUNCH("use_heap", 1, 1, ADDRESS(out), RIG_ARENA_BYTES / 2, 0));
    assert_int_equal(out[0], 0);
    assert_int_equal(LAUNCH("use_heap", 1, 1, ADDRESS(out), 16, 2), EMULATOR_ILLEGAL_ADDRESS);
    assert_contains(rig.report.message, "freed already");
}

// Prints -7, 2.5, "text", 1LL << 40 and 'c' by the format. Returns the output, or the fault.
static char *printed_by(const char *format)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    size_t bytes = strlen(format) + 1;
    char *text = memcpy(rig_buffer(&rig, "format", bytes), format, bytes);
    fflush(stdout);
    AUTO_CLOSE int captured = assert_fd(memfd_create("output", MFD_CLOEXEC));
    AUTO_CLOSE int usual = assert_fd(dup(STDOUT_FILENO));
    dup2(captured, STDOUT_FILENO);
    LAUNCH("print_format", 1, 1, ADDRESS(text));
    dup2(usual, STDOUT_FILENO);
    lseek(captured, 0, SEEK_SET);
    struct buffer output = {0};
    struct error err;
    assert_ok(fd_read_all(captured, &output, &err), err);
    buffer_puts(&output, rig.report.message);
    return buffer_take(&output);
}

static void printf_formats_as_c_does(NO_STATE)
{
    AUTO_FREE char *plain = printed_by("%d %g %s %lld %c 100%%\n");
    assert_string_equal(plain, "-7 2.5 text 1099511627776 c 100%\n");
    AUTO_FREE char *padded = printed_by("[%05d|%-8.3f|%6.2s|%#lx|%hhu]");
    assert_string_equal(padded, "[-0007|2.500   |    te|0x10000000000|99]");
    AUTO_FREE char *starred = printed_by("[%*.1f]");
    assert_string_equal(starred, "[2.5    ]");
}

static void printf_survives_hostile_formats(NO_STATE)
{
    AUTO_FREE char *unknown = printed_by("%n%1$s %m %");
    assert_string_equal(unknown, "%n%1$s %m %");
    AUTO_FREE char *wide = printed_by("%99999999999999d");
    assert_int_equal(strlen(wide), 4096);
    AUTO_FREE char *many = printed_by("%d%f%p%p%p%p%p%p%p%p%p%p%p%p%p%p%p%p%p%p%p%p%p end");
    assert_contains(many, "(nil) end");
    AUTO_FREE char *stray = printed_by("%d %s");
    assert_contains(stray, "not device memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_recurse_through_different_pointers),
        cmocka_unit_test(endless_recursion_and_null_function_are_faults),
        cmocka_unit_test(generic_pointers_reach_every_space),
        cmocka_unit_test(lanes_branch_through_a_table),
        cmocka_unit_test(variables_keep_their_values_until_reset),
        cmocka_unit_test(heap_is_finite_and_catches_a_second_free),
        cmocka_unit_test(printf_formats_as_c_does),
        cmocka_unit_test(printf_survives_hostile_formats),
    };
    return RUN_ON_BOTH_BUILDS(tests);
}
