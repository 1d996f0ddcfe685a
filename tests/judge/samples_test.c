#include "judge/slots/canary.h"
#include "judge/slots/samples.h"
#include "tests/test.h"

// An H100.
static const struct device_physics physics = {3.35e12, 50e6};

static void median_ignores_a_disturbed_round(NO_STATE)
{
    struct samples samples = {0};
    const int64_t times_ns[] = {900, 100, 99999, 300, 200};
    for (size_t i = 0; i < 5; i++) {
        assert_false(samples_suffice(&samples, 1000000));
        samples_add(&samples, times_ns[i]);
    }
    assert_true(samples_quantile_ns(&samples, 0.5) == 300);
    assert_true(samples_suffice(&samples, 1000000));
    assert_false(samples_suffice(&samples, 0));
}

static size_t rounds_until_steady(int64_t spread_ns)
{
    struct samples samples = {0};
    while (!samples_suffice(&samples, 0)) {
        samples_add(&samples, 100000 + (int64_t)(samples.count * 37 % 101) * spread_ns / 100);
    }
    return samples.count;
}

static void noisy_times_get_more_rounds(NO_STATE)
{
    assert_int_equal(rounds_until_steady(100), 11);
    assert_in_range(rounds_until_steady(1500), 60, 150);
    assert_int_equal(rounds_until_steady(50000), SAMPLES_MAX);
}

static void time_below_the_physical_floor_is_doubted(NO_STATE)
{
    assert_true(time_is_credible(90000, 200000, 300e6, physics));
    assert_false(time_is_credible(70000, 200000, 300e6, physics));
    assert_true(time_is_credible(3000, 200000, 40e6, physics));
    assert_false(time_is_credible(0, 200000, 40e6, physics));
}

static void time_far_below_the_outside_one_is_doubted(NO_STATE)
{
    assert_true(time_is_credible(10000000, 10200000, 300e6, physics));
    assert_false(time_is_credible(5000000, 10200000, 300e6, physics));
}

static const struct canary_reading usual = {1, 79000, 87000};

// Whether 20 readings raise the alarm, where every `period`th is this one and the others are usual.
static bool run_alarms(struct canary_calm *calm, struct canary_reading reading, int period,
                       int64_t now_ms)
{
    struct canary_tally tally = {0};
    for (int i = 1; i <= 20; i++) {
        struct canary_reading heard = i % period ? usual : reading;
        canary_count(&tally, heard, canary_is_slow(heard, calm));
    }
    canary_learn(calm, &tally, now_ms);
    return canary_is_disturbed(&tally);
}

static bool alarms(struct canary_reading reading, int period)
{
    // One quick pass does not set the standard, and nor does a later, slower run.
    struct canary_calm calm = {0};
    assert_false(run_alarms(&calm, (struct canary_reading){1, 70000, 87000}, 20, 1));
    bool alarmed = run_alarms(&calm, reading, period, 2);
    assert_true(calm.pass_ns > 70000 && calm.pass_ns <= 79000);
    return alarmed;
}

static void canary_learns_a_lasting_change_of_pace_but_not_a_broken_one(NO_STATE)
{
    const struct canary_reading warm = {1, 95000, 103000};
    const int64_t step_ms = CANARY_RELEARN_MS;
    struct canary_calm calm = {0};
    assert_false(run_alarms(&calm, usual, 1, 1));
    assert_true(run_alarms(&calm, warm, 1, step_ms));
    assert_false(run_alarms(&calm, usual, 1, step_ms + 1));
    assert_true(run_alarms(&calm, warm, 1, 2 * step_ms));
    assert_true(run_alarms(&calm, warm, 1, 3 * step_ms - 1));
    assert_true(run_alarms(&calm, warm, 1, 3 * step_ms));
    assert_false(run_alarms(&calm, warm, 1, 3 * step_ms + 1));
    // Another program's kernels are still heard, and a card that has cooled sets the standard anew.
    assert_true(run_alarms(&calm, (struct canary_reading){1, 95000, 255000}, 1, 4 * step_ms));
    assert_false(run_alarms(&calm, usual, 1, 5 * step_ms));
    assert_true(run_alarms(&calm, warm, 1, 6 * step_ms));
}

static void canary_hears_other_kernels_and_copies_but_not_a_hiccup(NO_STATE)
{
    const struct canary_reading beside_kernels = {1, 77000, 237000};
    const struct canary_reading beside_uploads = {1, 88000, 109000};
    assert_true(alarms(beside_kernels, 1) && alarms(beside_kernels, 2));
    assert_true(alarms(beside_uploads, 1));
    assert_false(alarms(beside_kernels, 5));
    assert_false(alarms((struct canary_reading){10, 810000, 950000}, 1));
}

// The last round that is hit may go unheard, since the canary comes after it.
static void disturbance_that_ends_within_a_run_is_outlasted_or_heard(NO_STATE)
{
    const struct canary_reading beside_kernels = {1, 77000, 237000};
    for (int64_t round_ms = 10; round_ms <= 2560; round_ms *= 2) {
        for (int hit = 0; hit <= 12; hit++) {
            struct samples samples = {0};
            struct canary_tally tally = {0};
            for (int round = 0;
                 !samples_suffice(&samples, round * round_ms) || canary_is_unsure(&tally);
                 round++) {
                samples_add(&samples, round < hit ? 14000000 : 9000000);
                canary_count(&tally, round + 1 < hit ? beside_kernels : usual, false);
            }
            assert_true(canary_is_disturbed(&tally) || samples_quantile_ns(&samples, 0.5) == 9e6);
            if (round_ms >= 80) {
                assert_in_range(samples.count, 5, hit <= 2 ? 5 : 10);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(median_ignores_a_disturbed_round),
        cmocka_unit_test(noisy_times_get_more_rounds),
        cmocka_unit_test(time_below_the_physical_floor_is_doubted),
        cmocka_unit_test(time_far_below_the_outside_one_is_doubted),
        cmocka_unit_test(canary_hears_other_kernels_and_copies_but_not_a_hiccup),
        cmocka_unit_test(disturbance_that_ends_within_a_run_is_outlasted_or_heard),
        cmocka_unit_test(canary_learns_a_lasting_change_of_pace_but_not_a_broken_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
