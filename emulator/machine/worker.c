// One host thread's share of a grid. It runs one block at a time to its end, which keeps that block
// in the cache. Only when every resident block, on every thread, seems to wait for another does it
// make more blocks resident, up to what a real GPU would hold.
#include <sched.h>
#include <stdlib.h>

#include "emulator/machine/machine.h"

// Starts the grid's next block. False if there is none, or no room.
static bool admit(struct worker *worker)
{
    struct grid *grid = worker->grid;
    if (atomic_load_explicit(&grid->next_block, memory_order_relaxed) >= grid->block_count ||
        (worker->resident && grid->resident >= grid->max_resident)) {
        return false;
    }
    uint64_t number = grid->next_block++;
    if (number >= grid->block_count) {
        return false;
    }
    if (worker->resident == worker->blocks.count) {
        LIST_ADD(worker->blocks, block_new(worker));
    }
    if (!block_start(worker->blocks.items[worker->resident], number)) {
        grid_refuse(grid, "the host lacks the memory for its registers and local memory");
        return false;
    }
    // A worker's first block is not counted: that would cost every block a contended write.
    if (worker->resident++) {
        grid->resident++;
    }
    return true;
}

// Gives each resident block a turn. Returns whether any got anywhere.
static bool run_resident(struct worker *worker)
{
    struct block **blocks = worker->blocks.items;
    bool advanced = false;
    size_t kept = 0;
    for (size_t i = 0; i < worker->resident; i++) {
        struct block *block = blocks[i];
        enum block_state state = block_run(block);
        advanced |= state != BLOCK_STALLED;
        if (state != BLOCK_DONE) {
            blocks[i] = blocks[kept];
            blocks[kept++] = block;
        }
    }
    if (worker->resident > 1) {
        worker->grid->resident -= worker->resident - (kept ? kept : 1);
    }
    worker->resident = kept;
    return advanced;
}

// The first worker does this before any other has joined.
static void admit_overlapped(struct worker *worker)
{
    while (worker->grid->next_block < worker->grid->overlapped_blocks && admit(worker)) {
        struct block **blocks = worker->blocks.items;
        struct block *newest = blocks[worker->resident - 1];
        memmove(blocks + 1, blocks, (worker->resident - 1) * sizeof(struct block *));
        blocks[0] = newest;
    }
}

static void run_blocks(struct worker *worker, void (*between)(void *), void *context)
{
    struct grid *grid = worker->grid;
    bool counted = true;
    uint64_t stalls = 0; // passes in a row in which no block on any thread got anywhere
    grid->advancing++;
    admit_overlapped(worker);
    while (!grid->faulted && (worker->resident || admit(worker))) {
        bool advanced = run_resident(worker);
        if (advanced != counted) {
            counted = advanced;
            grid->advancing += advanced ? 1 : -1;
        }
        stalls = grid->advancing ? 0 : stalls + 1;
        if (between) {
            between(context);
        }
        if (!advanced) {
            size_t wanted = grid->advancing ? 0 : 1 + worker->resident / 4;
            size_t admitted = 0;
            while (admitted < wanted && admit(worker)) {
                admitted++;
            }
            // On a busy host a thread that keeps yielding hardly runs, and an endless wait would
            // never reach its time limit. So in a stall it yields ever more rarely.
            if (!admitted && (stalls & (stalls - 1)) == 0) {
                sched_yield();
            }
        }
    }
    grid->advancing -= counted;
}

void worker_run(struct worker *worker, struct grid *grid, void (*between)(void *), void *context)
{
    worker->grid = grid;
    worker->resident = 0;
    memset(worker->recent_spans, 0, sizeof worker->recent_spans);
    if (!_setjmp(worker->escape)) {
        run_blocks(worker, between, context);
    }
    while (worker->blocks.count > 1) {
        block_free(worker->blocks.items[--worker->blocks.count]);
    }
}

void worker_free(struct worker *worker)
{
    for (size_t i = 0; i < worker->blocks.count; i++) {
        block_free(worker->blocks.items[i]);
    }
    free(worker->blocks.items);
}
