#include "judge/pipeline/samples.h"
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
    assert_int_equal(rounds_until_steady(100), 31);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(median_ignores_a_disturbed_round),
        cmocka_unit_test(noisy_times_get_more_rounds),
        cmocka_unit_test(time_below_the_physical_floor_is_doubted),
        cmocka_unit_test(time_far_below_the_outside_one_is_doubted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
