// A block's memory, and the turns of its warps.
#include <stdlib.h>

#include "base/address_space.h"
#include "emulator/analysis/examiner.h"
#include "emulator/meter/meter.h"

#define MEMORY_ALIGNMENT 128
// Rounds of nothing but spinning, after which a block is taken to wait for another. There are
// enough for the lanes of its own warps to have given way to each other first.
#define IDLE_ROUNDS 6
// Turns after which a block is taken to wait even though it was never seen to spin.
#define LONG_TURNS 256
// A block whose warps yield is never taken to wait, so they must stop some time.
#define WARP_YIELDS 4096

struct block *block_new(struct worker *worker)
{
    struct block *block = aligned_alloc(_Alignof(struct block), sizeof *block);
    BUG_UNLESS(block);
    memset(block, 0, sizeof *block);
    block->worker = worker;
    return block;
}

static void free_stacks(struct warp *warp)
{
    for (int lane = 0; warp->stacks && lane < LANES; lane++) {
        free(warp->stacks[lane].calls.items);
        buffer_free(&warp->stacks[lane].saved);
    }
    free(warp->stacks);
}

void block_free(struct block *block)
{
    for (int i = 0; i < MAX_WARPS; i++) {
        free_stacks(&block->warps[i]);
        free(block->warps[i].copies.items);
    }
    free(block->memory);
    free(block);
}

static size_t warp_memory_bytes(const struct grid *grid)
{
    return grid->program->register_bytes + (size_t)grid->local_stride * LANES;
}

size_t block_memory_bytes(const struct grid *grid)
{
    return MEMORY_ALIGNMENT + align_up(grid->shared_end, MEMORY_ALIGNMENT) +
           grid->warp_count * warp_memory_bytes(grid) +
           (grid->launch->meter ? clocks_block_bytes(grid) : 0) +
           (grid->launch->analysis ? hazards_block_bytes(grid) : 0) +
           (grid->launch->examiner ? sizeof(uint64_t) + examiner_block_bytes(grid) : 0);
}

static void start_warp(struct block *block, uint32_t index, char *memory, uint64_t number)
{
    const struct grid *grid = block->worker->grid;
    struct warp *warp = &block->warps[index];
    uint32_t threads = grid->block_threads - index * LANES;
    for (int lane = 0; warp->stacks && lane < LANES; lane++) {
        warp->stacks[lane].calls.count = warp->stacks[lane].saved.bytes = 0;
    }
    warp->banks[0] = memory;
    warp->banks[1] = (char *)((uintptr_t)grid->program->constants - OPERAND_CONSTANT);
    warp->ready = threads >= LANES ? ALL_LANES : (1U << threads) - 1;
    warp->gone = ~warp->ready;
    warp->at_barrier = warp->at_collective = warp->passed_over = warp->impatience = 0;
    warp->copies.count = 0;
    warp->fuel = TURN_FUEL;
    warp->yields = number < grid->overlapped_blocks ? WARP_YIELDS : 0;
    // Half of the blocks stay in step, and the others meet them at other places in the code.
    warp->drift = number % 2 * (number * MAX_WARPS + index) * 0x9E3779B97F4A7C15 >> 32;
    warp->spinning = warp->before_store = false;
    warp->barrier = -1;
    warp->index = index;
    warp->split_at = warp->polled = 0;
    warp->block = block;
    warp->grid = grid;
    warp->local = memory + grid->program->register_bytes;
    FOR_LANES (lane) {
        warp->position[lane] = POSITION(0, 0);
        warp->frame[lane] = 0;
        warp->recent_polls[lane] = 0;
    }
}

bool block_start(struct block *block, uint64_t number)
{
    const struct grid *grid = block->worker->grid;
    if (block->memory_bytes < grid->block_bytes) {
        free(block->memory);
        block->memory = calloc(grid->block_bytes, 1);
        block->memory_bytes = block->memory ? grid->block_bytes : 0;
    }
    if (!block->memory) {
        return false;
    }
    uint32_t poison = poison_of_turn(number);
    block->reversed = grid->schedule && (grid->schedule + number) % 2;
    uint64_t rest = number;
    for (int axis = 0; axis < 3; axis++) {
        block->index[axis] = rest % grid->launch->grid[axis];
        rest /= grid->launch->grid[axis];
    }
    block->live_warps = grid->warp_count;
    block->turns = 0;
    memset(block->barriers, 0, sizeof block->barriers);
    block->shared = block->memory + -(uintptr_t)block->memory % MEMORY_ALIGNMENT;
    uint32_t *words = (uint32_t *)block->shared;
    for (size_t i = grid->shared_start / 4, end = (grid->shared_end + 3) / 4; i < end; i++) {
        words[i] = poison;
    }
    char *memory = block->shared + align_up(grid->shared_end, MEMORY_ALIGNMENT);
    for (uint32_t i = 0; i < grid->warp_count; i++) {
        start_warp(block, i, memory + i * warp_memory_bytes(grid), number);
    }
    memory += grid->warp_count * warp_memory_bytes(grid);
    block->clock = NULL;
    block->history = NULL;
    if (grid->launch->meter) {
        clocks_start_block(block, memory);
        memory += clocks_block_bytes(grid);
    }
    if (grid->launch->analysis) {
        hazards_start_block(block, memory);
        memory += align_up(hazards_block_bytes(grid), sizeof(uint64_t));
    }
    block->examined = grid->launch->examiner ? memset(memory, 0, examiner_block_bytes(grid)) : NULL;
    return true;
}

static _Noreturn void report_deadlock(struct block *block)
{
    struct warp *stuck = NULL;
    for (uint32_t i = block->worker->grid->warp_count; i-- > 0;) {
        struct warp *warp = &block->warps[i];
        if (warp->at_collective || (warp->at_barrier && !(stuck && stuck->at_collective))) {
            stuck = warp;
        }
    }
    BUG_UNLESS(stuck);
    unsigned lane = __builtin_ctz(stuck->at_collective ? stuck->at_collective : stuck->at_barrier);
    const struct instruction *in = instruction_of_lane(stuck, lane);
    if (stuck->at_collective) {
        uint32_t members = ((uint32_t *)operand_at(stuck, in->operands[COLLECTIVE_MEMBERS]))[lane];
        warp_fault(stuck, in, lane, EMULATOR_DEADLOCK,
                   "waits for ever in a warp-wide operation: its mask 0x%08x names lanes that "
                   "never make the same call with the same mask",
                   members);
    }
    warp_fault(stuck, in, lane, EMULATOR_DEADLOCK,
               "waits for ever at barrier %d, which the other threads that it needs never reach",
               stuck->barrier);
}

// Gives each ready warp a turn. Returns a bit for each kind of turn that there was.
static unsigned run_round(struct block *block)
{
    unsigned turns = 0;
    bool exits = false;
    for (uint32_t i = 0, count = block->worker->grid->warp_count; i < count; i++) {
        struct warp *warp = &block->warps[block->reversed ? count - 1 - i : i];
        if (warp->ready) {
            turns |= 1U << warp_run(warp);
            block->live_warps -= warp->gone == ALL_LANES;
            exits |= warp->gone == ALL_LANES;
        }
    }
    if (exits && block->live_warps) {
        barrier_excuse_exited(block, false);
    }
    return turns;
}

enum block_state block_run(struct block *block)
{
    for (int idle = 0; idle < IDLE_ROUNDS;) {
        block->saw_change = false;
        unsigned turns = run_round(block);
        if (!block->live_warps) {
            return BLOCK_DONE;
        }
        if (!turns && !barrier_excuse_exited(block, true)) {
            report_deadlock(block);
        }
        if (turns & 1U << TURN_YIELDED) {
            return BLOCK_ADVANCING;
        }
        bool spun = turns & 1U << TURN_SPINNING;
        if ((turns & 1U << TURN_TIRED) || (spun && block->saw_change)) {
            return ++block->turns < LONG_TURNS ? BLOCK_ADVANCING : BLOCK_STALLED;
        }
        idle += spun;
    }
    return BLOCK_STALLED;
}

void thread_index(const struct warp *warp, unsigned lane, uint32_t index[3])
{
    const uint32_t *size = warp->grid->launch->block;
    uint32_t number = warp->index * LANES + lane;
    index[0] = number % size[0];
    index[1] = number / size[0] % size[1];
    index[2] = number / size[0] / size[1];
}
