#include <stdlib.h>

#include "base/address_space.h"
#include "judge/boxed/service/pool.h"
#include "tests/test.h"

static struct pool pool = {.base = SCRATCH_BASE, .capacity_bytes = 4 * MIB};

static void loop_of_allocations_uses_one_guarded_block(NO_STATE)
{
    pool_empty(&pool);
    uint64_t first = pool_allocate(&pool, MIB);
    for (int i = 0; i < 100; i++) {
        assert_true(pool_free(&pool, first));
        assert_false(pool_free(&pool, first));
        assert_int_equal(pool_allocate(&pool, MIB), first);
    }
    assert_int_equal(pool.count, 1);
    assert_true(pool.blocks[0].guarded);
}

static void freed_ground_is_used_when_fresh_runs_out(NO_STATE)
{
    pool_empty(&pool);
    uint64_t first = pool_allocate(&pool, 3 * MIB);
    assert_int_equal(pool_allocate(&pool, 2 * MIB), 0);
    assert_true(pool_free(&pool, first));
    assert_int_equal(pool_allocate(&pool, 2 * MIB), first);
    assert_false(pool.blocks[0].guarded);
    assert_int_equal(pool_allocate(&pool, UINT64_MAX), 0);
}

static void blocks_never_overlap_or_leave_the_pool(NO_STATE)
{
    unsigned seed = 1;
    uint64_t held[32] = {0};
    pool_empty(&pool);
    for (int step = 0; step < 20000; step++) {
        uint64_t *slot = &held[rand_r(&seed) % ARRAY_COUNT(held)];
        assert_int_equal(pool_free(&pool, *slot), *slot != 0);
        *slot = pool_allocate(&pool, 1 + rand_r(&seed) % 16 * 20001);
        uint64_t end = pool.base;
        for (size_t i = 0; i < pool.count; i++) {
            assert_int_equal(pool.blocks[i].address % BUFFER_ALIGNMENT, 0);
            assert_true(pool.blocks[i].address - POOL_MARGIN_BYTES >= end);
            end = pool.blocks[i].address + pool.blocks[i].bytes + POOL_MARGIN_BYTES;
        }
        assert_true(end <= pool.base + pool.touched_bytes);
        assert_true(pool.touched_bytes <= pool.capacity_bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loop_of_allocations_uses_one_guarded_block),
        cmocka_unit_test(freed_ground_is_used_when_fresh_runs_out),
        cmocka_unit_test(blocks_never_overlap_or_leave_the_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
