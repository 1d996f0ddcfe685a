// Launches, and the pool of threads that helps with the long ones.
#include "emulator/emulator.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>

#include "base/clock.h"
#include "emulator/analysis/examiner.h"
#include "emulator/meter/meter.h"

// The calling thread starts a grid alone, and wakes the pool only if it is not done by then.
#define SOLO_NS 50000

// A kernel that waits for other blocks may count on what an H100 holds resident, up to this.
#define MAX_RESIDENT_BYTES GIB

// Enough for two of each order of warps to meet.
#define OVERLAPPED_BLOCKS 4

struct helper {
    struct emulator *emulator;
    pthread_t thread;
    struct worker worker;
};

struct emulator {
    struct worker caller;
    struct helper *helpers;
    int helper_count;
    uint64_t launches;
    int64_t wake_at_ns; // 0 once this launch has woken the helpers

    pthread_mutex_t lock;
    pthread_cond_t opened;
    pthread_cond_t left;
    struct grid *open; // the grid that helpers may join, or NULL
    int joined;
    bool closing;
};

static void *help(void *argument)
{
    struct helper *helper = argument;
    struct emulator *emulator = helper->emulator;
    uint64_t served = 0;
    pthread_mutex_lock(&emulator->lock);
    while (!emulator->closing) {
        struct grid *grid = emulator->open;
        if (!grid || grid->serial == served) {
            pthread_cond_wait(&emulator->opened, &emulator->lock);
            continue;
        }
        served = grid->serial;
        emulator->joined++;
        pthread_mutex_unlock(&emulator->lock);
        worker_run(&helper->worker, grid, NULL, NULL);
        pthread_mutex_lock(&emulator->lock);
        emulator->joined--;
        pthread_cond_signal(&emulator->left);
    }
    pthread_mutex_unlock(&emulator->lock);
    return NULL;
}

bool emulator_new(int threads, struct emulator **emulator, struct error *err)
{
    cpu_set_t cores;
    if (threads <= 0) {
        threads = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    }
    struct emulator *made = memory_new(1, sizeof *made);
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->opened, NULL);
    pthread_cond_init(&made->left, NULL);
    made->helpers = memory_new(threads - 1, sizeof *made->helpers);
    for (; made->helper_count < threads - 1; made->helper_count++) {
        struct helper *helper = &made->helpers[made->helper_count];
        helper->emulator = made;
        int failure = pthread_create(&helper->thread, NULL, help, helper);
        if (failure) {
            emulator_free(made);
            errno = failure;
            return error_errno(err, "cannot start the emulator's %d threads", threads);
        }
    }
    *emulator = made;
    return true;
}

void emulator_free(struct emulator *emulator)
{
    if (!emulator) {
        return;
    }
    pthread_mutex_lock(&emulator->lock);
    emulator->closing = true;
    pthread_cond_broadcast(&emulator->opened);
    pthread_mutex_unlock(&emulator->lock);
    for (int i = 0; i < emulator->helper_count; i++) {
        pthread_join(emulator->helpers[i].thread, NULL);
        worker_free(&emulator->helpers[i].worker);
    }
    worker_free(&emulator->caller);
    free(emulator->helpers);
    free(emulator);
}

static void wake_when_due(void *argument)
{
    struct emulator *emulator = argument;
    struct grid *grid = emulator->caller.grid;
    if (!emulator->wake_at_ns || grid->next_block >= grid->block_count ||
        clock_monotonic_ns() < emulator->wake_at_ns) {
        return;
    }
    emulator->wake_at_ns = 0;
    pthread_mutex_lock(&emulator->lock);
    emulator->open = grid;
    pthread_cond_broadcast(&emulator->opened);
    pthread_mutex_unlock(&emulator->lock);
}

static void wait_for_helpers(struct emulator *emulator)
{
    pthread_mutex_lock(&emulator->lock);
    emulator->open = NULL;
    while (emulator->joined) {
        pthread_cond_wait(&emulator->left, &emulator->lock);
    }
    pthread_mutex_unlock(&emulator->lock);
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

// False if no device could run such a launch.
static bool measure(struct grid *grid)
{
    const struct emulator_launch *launch = grid->launch;
    const struct program *program = grid->program;
    uint64_t threads =
        least(launch->block[0], MIB) * least(launch->block[1], MIB) * least(launch->block[2], MIB);
    if (!threads || threads > MAX_WARPS * LANES ||
        launch->dynamic_shared_bytes > MAX_SHARED_BYTES) {
        return false;
    }
    grid->block_count = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    grid->block_threads = threads;
    grid->warp_count = (threads + LANES - 1) / LANES;
    grid->shared_start = program->uses_reserved_shared ? 0 : RESERVED_SHARED_BYTES;
    grid->shared_end = launch->dynamic_shared_bytes
                           ? program->dynamic_shared_start + launch->dynamic_shared_bytes
                           : RESERVED_SHARED_BYTES + program->shared_bytes;
    grid->local_stride = align_up(program->local_bytes, 16);
    return true;
}

static void make_room(struct grid *grid)
{
    grid->block_bytes = block_memory_bytes(grid);
    uint64_t each = least(MULTIPROCESSOR_WARPS / grid->warp_count, MULTIPROCESSOR_BLOCKS);
    grid->max_resident = grid->launch->cooperative ? UINT32_MAX
                                                   : least(WORKLOAD_MULTIPROCESSORS * each,
                                                           MAX_RESIDENT_BYTES / grid->block_bytes);
}

void emulator_launch(struct emulator *emulator, const struct emulator_launch *launch,
                     struct emulator_report *report)
{
    *report = (struct emulator_report){0};
    // The driver's workspace for grid.sync(): its size, and the barrier's counter.
    _Alignas(16) uint32_t workspace[2] = {sizeof workspace, 0};
    struct grid grid = {.launch = launch,
                        .program = program_of(launch->kernel),
                        .module = launch->kernel->module,
                        .serial = ++emulator->launches,
                        .report = report};
    if (launch->cooperative) {
        grid.workspace = (struct emulator_region){(uintptr_t)workspace, sizeof workspace,
                                                  .name = "the workspace of grid.sync()"};
    }
    if (grid.program->failure || !measure(&grid)) {
        grid_refuse(&grid, grid.program->failure ? grid.program->failure
                                                 : "its blocks are beyond the device's limits");
        return;
    }
    if (launch->meter) {
        meter_begin_launch(launch->meter, &grid);
    }
    if (meter_rehearses(launch->meter)) {
        return;
    }
    enum meter_mode mode = launch->meter ? launch->meter->settings.mode : METER_LAUNCHES;
    struct emulator_launch unmetered = *launch;
    unmetered.meter = NULL;
    grid.launch = launch = mode == METER_WORK ? launch : &unmetered;
    make_room(&grid);
    grid.watch = launch->analysis || launch->meter ? watch_begin(&grid) : NULL;
    grid.schedule = grid.watch && !launch->examiner ? 0 : launch->schedule;
    if (launch->examiner) {
        examiner_begin_launch(launch->examiner, &grid);
    }
    grid.overlapped_blocks = grid.schedule % 2 ? OVERLAPPED_BLOCKS : 0;
    bool may_share =
        !grid.watch && mode == METER_LAUNCHES && emulator->helper_count && grid.block_count > 1;
    emulator->wake_at_ns = may_share ? clock_monotonic_ns() + SOLO_NS : 0;
    worker_run(&emulator->caller, &grid, wake_when_due, emulator);
    if (may_share && !emulator->wake_at_ns) {
        wait_for_helpers(emulator);
    }
    if (grid.watch) {
        watch_end(grid.watch);
    }
    if (launch->meter) {
        meter_end_launch(launch->meter);
    }
}
