// What a worker's slots share: cores, GPUs, turns and compilations.
#include <stdio.h>
#include <sys/eventfd.h>

#include "base/file.h"
#include "base/memory.h"
#include "judge/slots/gpu.h"
#include "judge/slots/slot.h"
#include "tests/scratch.h"
#include "tests/test.h"

// Linux numbers the second thread of each core after all the first.
static struct core_map host(int cpus, int threads_per_core)
{
    struct core_map map = {0};
    for (int cpu = 0; cpu < cpus; cpu++) {
        CPU_SET(cpu, &map.allowed);
        map.core[cpu] = (short)(cpu % (cpus / threads_per_core));
    }
    return map;
}

static unsigned long bits(cpu_set_t set)
{
    unsigned long mask = 0;
    for (int cpu = 0; cpu < 32; cpu++) {
        mask |= CPU_ISSET(cpu, &set) ? 1UL << cpu : 0;
    }
    return mask;
}

static void turns_get_whole_cores_that_no_other_worker_uses(NO_STATE)
{
    static const struct {
        int cpus, threads_per_core, index, sharers;
        unsigned long turn, rest;
    } rows[] = {
        {16, 1, 0, 1, 0xE000, 0x1FFF}, {16, 2, 0, 1, 0xC0C0, 0x3F3F}, {16, 2, 0, 2, 0xC0C0, 0x0F0F},
        {16, 2, 1, 2, 0x3030, 0x0F0F}, {16, 2, 2, 3, 0xFFFF, 0xFFFF}, {4, 1, 0, 1, 0xF, 0xF},
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        struct core_map map = host(rows[i].cpus, rows[i].threads_per_core);
        struct cores cores = cores_divide(&map, rows[i].index, rows[i].sharers, 3, 2);
        assert_int_equal(bits(cores.turn), rows[i].turn);
        assert_int_equal(bits(cores.rest), rows[i].rest);
        assert_int_equal(cores.divided, rows[i].turn != rows[i].rest);
    }
}

static const struct job_observer patient = {.cancel_fd = -1};

struct waiter {
    struct turns *turns;
    struct buffer *order; // which the turn guards
    int arrival;
    int cancel_fd;
    pthread_t thread;
};

static void *wait_for_turn(void *argument)
{
    struct waiter *waiter = argument;
    struct turn turn;
    struct error err;
    struct job_observer observer = {.cancel_fd = waiter->cancel_fd};
    if (turn_take(waiter->turns, waiter->arrival, &observer, &turn, &err) && turn.held) {
        buffer_printf(waiter->order, "%d", waiter->arrival);
        turn_end(waiter->turns, &turn);
    }
    return NULL;
}

static void turns_follow_arrival_and_skip_the_cancelled(NO_STATE)
{
    struct turns turns = {.lock = PTHREAD_MUTEX_INITIALIZER};
    AUTO_BUFFER struct buffer order = {0};
    AUTO_CLOSE int cancel_fd = eventfd(0, EFD_CLOEXEC);
    struct turn first;
    struct error err;
    assert_ok(turn_take(&turns, 9, &patient, &first, &err), err);
    struct waiter waiters[] = {{.arrival = 2}, {.arrival = 4}, {.arrival = 1}, {.arrival = 3}};
    for (int i = 0; i < 4; i++) {
        waiters[i].turns = &turns;
        waiters[i].order = &order;
        waiters[i].cancel_fd = i == 0 ? cancel_fd : -1;
        assert_int_equal(pthread_create(&waiters[i].thread, NULL, wait_for_turn, &waiters[i]), 0);
        while (turns_count_waiting(&turns, 9) <= i) {
            sched_yield();
        }
    }
    assert_int_equal(turns_count_waiting(&turns, 3), 2);
    eventfd_write(cancel_fd, 1);
    pthread_join(waiters[0].thread, NULL);
    turn_end(&turns, &first);
    for (int i = 1; i < 4; i++) {
        pthread_join(waiters[i].thread, NULL);
    }
    assert_string_equal(buffer_text(&order), "134");
}

static void workers_of_one_gpu_exclude_each_other(NO_STATE)
{
    AUTO_SCRATCH char *folder = scratch_new();
    struct turns one = {.lock = PTHREAD_MUTEX_INITIALIZER};
    snprintf(one.lock_stem, sizeof one.lock_stem, "%s/gpu", folder);
    struct turns other = one;
    AUTO_CLOSE int cancel_fd = eventfd(1, EFD_CLOEXEC);
    struct job_observer impatient = {.cancel_fd = cancel_fd};
    struct turn ours;
    struct turn theirs;
    struct error err;
    assert_ok(turn_take(&one, 0, &patient, &ours, &err), err);
    assert_ok(turn_take(&other, 0, &impatient, &theirs, &err), err);
    assert_true(ours.held && !theirs.held);
    turn_end(&one, &ours);
    assert_ok(turn_take(&other, 0, &impatient, &theirs, &err), err);
    assert_true(theirs.held);
    turn_end(&other, &theirs);
}

struct compiling {
    struct recent_builds recent;
    struct toolchain toolchain;
};

// Returns its argument where the source was rejected for the right reason.
static void *compile_typo(void *argument)
{
    struct compiling *shared = argument;
    struct compile_request request = {.file_name = "solution.cu",
                                      .source = "#error typo",
                                      .source_bytes = strlen("#error typo"),
                                      .entry = "",
                                      .architecture = "90"};
    CLEANUP(compilation_free) struct compilation compilation = {0};
    struct error err;
    bool ran =
        recent_compile(&shared->recent, &shared->toolchain, &request, -1, &compilation, &err);
    return ran && strstr(buffer_text(&compilation.output), "typo") ? shared : NULL;
}

static void one_source_in_several_slots_is_compiled_once(NO_STATE)
{
    struct compiling shared = {.recent.lock = PTHREAD_MUTEX_INITIALIZER};
    struct error err;
    assert_ok(toolchain_find(&(struct target){0}, &shared.toolchain, &err), err);
    pthread_t threads[3];
    for (size_t i = 0; i < ARRAY_COUNT(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, compile_typo, &shared), 0);
    }
    for (size_t i = 0; i < ARRAY_COUNT(threads); i++) {
        void *rejected = NULL;
        pthread_join(threads[i], &rejected);
        assert_non_null(rejected);
    }
    assert_non_null(compile_typo(&shared));
    assert_int_equal(shared.recent.compiled, 1);
    recent_free(&shared.recent);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_get_whole_cores_that_no_other_worker_uses),
        cmocka_unit_test(turns_follow_arrival_and_skip_the_cancelled),
        cmocka_unit_test(workers_of_one_gpu_exclude_each_other),
        cmocka_unit_test(one_source_in_several_slots_is_compiled_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
