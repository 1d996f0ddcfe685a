// Threads that wait for each other, within a warp, a block and a grid.
#include "tests/emulator/builds.h"

static void every_thread_of_a_grid_runs_once(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    enum {
        THREADS = 7 * 5 * 3,
        BLOCKS = 9 * 4 * 6
    };
    uint32_t *out = rig_buffer(&rig, "out", sizeof *out * THREADS * BLOCKS);
    assert_ran(rig_run(
        &rig,
        (struct rig_launch){"number_threads", {9, 4, 6}, {7, 5, 3}, .arguments = {ADDRESS(out)}}));
    for (int i = 0; i < THREADS * BLOCKS; i++) {
        assert_int_equal(out[i], 1 + i % THREADS % 32);
    }
}

static void lock_is_shared_by_lanes_warps_and_blocks(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *words = rig_buffer(&rig, "words", 8);
    assert_ran(LAUNCH("count_under_lock", 6, 96, ADDRESS(words), ADDRESS(words + 1)));
    assert_int_equal(words[1], 6 * 96);
}

static void threads_can_wait_for_later_ones(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *order = rig_buffer(&rig, "order", 101 * sizeof *order);
    assert_ran(LAUNCH("pass_baton", 1, 100, ADDRESS(order)));
    for (int i = 0; i < 100; i++) {
        assert_int_equal(order[i], 99 - i);
    }
}

static void wait_with_a_plain_load_ends_too(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_new(1);
    rig_load(&rig, build_under_test);
    int *flags = rig_buffer(&rig, "flags", 8);
    assert_ran(LAUNCH("wait_unannounced", 1, 2, ADDRESS(flags)));
    assert_ran(LAUNCH("wait_unannounced", 2, 1, ADDRESS(flags + 1)));
    assert_true(flags[0] && flags[1]);
}

static void blocks_can_wait_for_earlier_ones(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *sums = rig_buffer(&rig, "sums", 2000 * sizeof *sums);
    assert_ran(LAUNCH("look_back", 2000, 64, ADDRESS(sums)));
    assert_int_equal(sums[1999], 2000 * 2001 / 2);
}

static void check_rotation(const char *kernel, int host_threads, int blocks, bool cooperative)
{
    AUTO_RIG struct rig rig = rig_new(host_threads);
    rig_load(&rig, build_under_test);
    int *values = rig_buffer(&rig, "values", blocks * sizeof *values);
    void *arrived = rig_buffer(&rig, "arrived", 4);
    for (int i = 0; i < blocks; i++) {
        values[i] = i;
    }
    assert_ran(rig_run(&rig, (struct rig_launch){kernel,
                                                 {blocks},
                                                 {96},
                                                 {ADDRESS(values), 3, ADDRESS(arrived)},
                                                 .cooperative = cooperative}));
    for (int i = 0; i < blocks; i++) {
        assert_int_equal(values[i], (i + 3) % blocks);
    }
}

static void hand_written_grid_barrier_holds_hundreds_of_blocks(NO_STATE)
{
    check_rotation("rotate_with_own_barrier", 1, 200, false);
    check_rotation("rotate_with_own_barrier", 3, 300, false);
}

static void grid_sync_needs_a_cooperative_launch(NO_STATE)
{
    check_rotation("rotate_with_grid_sync", 3, 80, true);
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *values = rig_buffer(&rig, "values", 8);
    assert_int_not_equal(LAUNCH("rotate_with_grid_sync", 2, 32, ADDRESS(values), 1),
                         EMULATOR_NO_FAULT);
}

static void warp_runs_in_lockstep_after_diverging(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *out = rig_buffer(&rig, "out", 8);
    out[1] = 1;
    assert_ran(LAUNCH("sum_in_lockstep", 1, 64, ADDRESS(out)));
    int expected = 0;
    for (int t = 0; t < 64; t++) {
        expected += t - t / 3;
    }
    assert_int_equal(out[0], expected);
}

static void barrier_does_not_wait_for_threads_that_exited(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *out = rig_buffer(&rig, "out", 41 * sizeof *out);
    assert_ran(LAUNCH("barrier_after_exits", 1, 128, ADDRESS(out), 41));
    assert_int_equal(out[0], 20);
    assert_int_equal(out[40], 20);
}

static void named_barriers_count_their_own_threads(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    int *out = rig_buffer(&rig, "out", 32 * sizeof *out);
    assert_ran(LAUNCH("hand_over", 1, 96, ADDRESS(out)));
    for (int lane = 0; lane < 32; lane++) {
        assert_int_equal(out[lane], 6 * (31 - lane));
    }
}

static void atomics_hold_across_host_threads(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_of_behaviour();
    const uint64_t threads = 1024 * 128;
    uint64_t *whole = rig_buffer(&rig, "whole", 8);
    float *real = rig_buffer(&rig, "real", 4);
    uint16_t *halves = rig_buffer(&rig, "halves", 256);
    assert_ran(
        LAUNCH("count_atomically", 1024, 128, ADDRESS(whole), ADDRESS(real), ADDRESS(halves)));
    assert_int_equal(*whole, threads * (threads - 1) / 2);
    assert_true(*real == (float)threads);
    for (int i = 0; i < 128; i++) {
        assert_int_equal(halves[i], 0x6400); // 1024
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_thread_of_a_grid_runs_once),
        cmocka_unit_test(lock_is_shared_by_lanes_warps_and_blocks),
        cmocka_unit_test(threads_can_wait_for_later_ones),
        cmocka_unit_test(wait_with_a_plain_load_ends_too),
        cmocka_unit_test(blocks_can_wait_for_earlier_ones),
        cmocka_unit_test(hand_written_grid_barrier_holds_hundreds_of_blocks),
        cmocka_unit_test(grid_sync_needs_a_cooperative_launch),
        cmocka_unit_test(warp_runs_in_lockstep_after_diverging),
        cmocka_unit_test(barrier_does_not_wait_for_threads_that_exited),
        cmocka_unit_test(named_barriers_count_their_own_threads),
        cmocka_unit_test(atomics_hold_across_host_threads),
    };
    int failed = 0;
    for (rig_schedule = 0; rig_schedule < 3; rig_schedule++) {
        failed += RUN_ON_BOTH_BUILDS(tests);
    }
    return failed;
}
