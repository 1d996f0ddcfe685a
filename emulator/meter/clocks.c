// How long a block would stay resident with a multiprocessor to itself. Between branches ptxas may
// put instructions in any order, so there each starts once its operands are ready, and independent
// loads overlap. A warp passes a branch only when all before it have been issued.
#include <stdlib.h>

#include "emulator/meter/meter.h"

#define BRANCH_LATENCY 6
#define BARRIER_LATENCY 22
// ptxas turns a branch over no more instructions than this into predicates.
#define PREDICATED_LENGTH 12

// Every constant has clock 0, which stays at 0.
void clocks_begin_launch(struct meter *meter, const struct program *program)
{
    AUTO_FREE uint32_t *by_word = memory_new(program->register_bytes / 4 + 1, sizeof *by_word);
    meter->clock_of = memory_new(program->operands.count + program->code.count, sizeof(uint32_t));
    meter->clock_count = 1;
    for (size_t i = 0; i < program->operands.count + program->code.count; i++) {
        // The guards come after the operands.
        const struct instruction *in =
            i < program->operands.count ? NULL : &program->code.items[i - program->operands.count];
        uint32_t operand = !in           ? program->operands.items[i]
                           : in->guarded ? in->guard
                                         : OPERAND_CONSTANT;
        if (!(operand & OPERAND_CONSTANT)) {
            meter->clock_of[i] = by_word[operand / 4] =
                by_word[operand / 4] ?: meter->clock_count++;
        }
    }
}

static size_t warp_clock_bytes(const struct grid *grid)
{
    return sizeof(struct warp_clock) + grid->launch->meter->clock_count * sizeof(uint64_t);
}

size_t clocks_block_bytes(const struct grid *grid)
{
    return sizeof(struct block_clock) + grid->warp_count * warp_clock_bytes(grid);
}

void clocks_start_block(struct block *block, void *memory)
{
    const struct grid *grid = block->worker->grid;
    block->clock = memset(memory, 0, clocks_block_bytes(grid));
    block->clock->l1_start = grid->launch->meter->l1_arrivals;
}

static struct warp_clock *clock_of(const struct warp *warp)
{
    char *clocks = (char *)(warp->block->clock + 1);
    return (struct warp_clock *)(clocks + warp->index * warp_clock_bytes(warp->grid));
}

uint64_t clocks_now(const struct warp *warp)
{
    return clock_of(warp)->latest;
}

static void pass_branch(struct warp *warp, struct warp_clock *clock, const struct instruction *in)
{
    struct block_clock *block = warp->block->clock;
    clock->floor = MOST(clock->latest, clock->floor + clock->slots) + BRANCH_LATENCY;
    clock->slots = 0;
    if (in->flow == FLOW_BARRIER) {
        uint64_t *arrival = &block->arrivals[++clock->barriers % 2];
        *arrival = MOST(*arrival, clock->floor);
        clock->waiting = true;
    }
    if (clock->floor > block->end) {
        meter_of(warp)->step->counts[COUNT_WARP_CYCLES] +=
            (clock->floor - block->end) * warp->grid->warp_count;
        block->end = clock->floor;
    }
}

void clocks_see_instruction(struct warp *warp, const struct instruction *in)
{
    const struct meter *meter = meter_of(warp);
    const struct program *program = warp->grid->program;
    size_t pc = in - program->code.items;
    const struct origin *origin = &program->origins.items[pc];
    struct price price = meter->prices[pc];
    struct warp_clock *clock = clock_of(warp);
    if (clock->waiting) {
        uint64_t opened = warp->block->clock->arrivals[clock->barriers % 2] + BARRIER_LATENCY;
        clock->floor = MOST(clock->floor, opened);
        clock->waiting = false;
    }
    const uint32_t *operands = meter->clock_of + in->all_operands;
    uint64_t start =
        MOST(clock->floor, clock->ready[meter->clock_of[program->operands.count + pc]]);
    for (int i = origin->result_count; i < origin->operand_count; i++) {
        start = MOST(start, clock->ready[operands[i]]);
    }
    if (in->access && in->space < SPACE_SHARED) {
        start = price.may_overtake ? start : MOST(start, clock->stored);
        clock->stored = in->access & ACCESS_STORE ? start : clock->stored;
    }
    for (int i = 0; i < origin->result_count; i++) {
        clock->ready[operands[i]] = start + price.latency;
    }
    clock->ready[0] = 0;
    clock->start = start;
    // A move is no instruction, and so does not hold up those after it.
    clock->latest = price.slots ? MOST(clock->latest, start) : clock->latest;
    clock->slots += price.slots;
    bool predicated = in->flow == FLOW_BRANCH && in->mode - pc - 1 <= PREDICATED_LENGTH;
    if (in->flow != FLOW_NEXT && in->flow != FLOW_COLLECTIVE && !predicated) {
        pass_branch(warp, clock, in);
    }
}

void clocks_delay(struct warp *warp, const struct instruction *in, uint32_t latency)
{
    const struct program *program = warp->grid->program;
    const uint32_t *operands = meter_of(warp)->clock_of + in->all_operands;
    struct warp_clock *clock = clock_of(warp);
    for (int i = 0; i < program->origins.items[in - program->code.items].result_count; i++) {
        clock->ready[operands[i]] = MOST(clock->ready[operands[i]], clock->start + latency);
    }
}
