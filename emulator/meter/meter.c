// Sorts launches into steps, and counts transfers.
#include "emulator/meter/meter.h"

#include <stdlib.h>

#include "base/address_space.h"

#define REHEARSAL_MAX_OPERATIONS 20000

#define MULTIPROCESSOR_REGISTERS 65536
#define MULTIPROCESSOR_SHARED_BYTES (228 * KIB)
#define MULTIPROCESSOR_L1_BYTES (256 * KIB) // with its shared memory
#define THREAD_MAX_REGISTERS 255

struct meter *meter_new(struct meter_settings settings, struct workload *workload)
{
    struct meter *meter = memory_new(1, sizeof *meter);
    meter->settings = settings;
    meter->workload = workload;
    return meter;
}

void meter_free(struct meter *meter)
{
    free(meter);
}

bool meter_rehearses(const struct meter *meter)
{
    return meter && meter->settings.mode == METER_REHEARSAL;
}

void meter_see_refusal(struct meter *meter)
{
    meter->workload->refused_launches += !meter_is_spent(meter);
}

bool meter_is_spent(const struct meter *meter)
{
    return meter_rehearses(meter) &&
           (meter->workload->read_backs || meter->operations >= REHEARSAL_MAX_OPERATIONS);
}

void meter_count_fill(struct meter *meter, uint64_t bytes)
{
    meter->operations++;
    meter->workload->transfers++;
    meter->workload->device_bytes += bytes;
}

void meter_count_copy(struct meter *meter, uint64_t to, uint64_t from, uint64_t bytes)
{
    bool to_device = address_is_device(to);
    bool from_device = address_is_device(from);
    meter_count_fill(meter, (to_device + from_device) * bytes);
    // A __managed__ variable gets its first value by a copy, for which nobody waits.
    bool may_initialise = address_is_host_shared(to) && !meter->workload->step_count;
    meter->workload->read_backs += !to_device && !may_initialise;
    meter->workload->to_host_bytes += to_device ? 0 : bytes;
    meter->workload->from_host_bytes += from_device ? 0 : bytes;
}

static struct workload_step *next_step(struct workload *workload, uint32_t kernel, uint32_t warps)
{
    int earlier = 0;
    for (uint32_t i = 0; i < workload->step_count; i++) {
        struct workload_step *step = &workload->steps[i];
        if (step->kernel == kernel && ++earlier >= WORKLOAD_STEPS_OF_A_KERNEL &&
            step->warps == warps) {
            return step;
        }
    }
    if (workload->step_count < WORKLOAD_MAX_STEPS) {
        workload->steps[workload->step_count++].kernel = kernel;
    }
    return &workload->steps[workload->step_count - 1];
}

// The values that the PTX keeps alive at once stand in for ptxas's registers. One of 64 bits counts
// once, since most are addresses that ptxas makes where it needs them.
static uint32_t resident_blocks(const struct grid *grid)
{
    const uint32_t *counts = grid->program->routines.items[0].register_count;
    uint64_t registers = align_up(1ULL + counts[REGISTER_WIDE] + counts[REGISTER_NARROW], 8);
    uint64_t warps = MULTIPROCESSOR_REGISTERS / LANES / LEAST(registers, THREAD_MAX_REGISTERS);
    uint64_t blocks = MOST(warps / grid->warp_count, grid->launch->kernel->least_blocks);
    blocks = LEAST(blocks, MULTIPROCESSOR_WARPS / grid->warp_count);
    blocks = LEAST(blocks, MULTIPROCESSOR_SHARED_BYTES / grid->shared_end);
    return MOST(LEAST(blocks, MULTIPROCESSOR_BLOCKS), 1);
}

void meter_begin_launch(struct meter *meter, const struct grid *grid)
{
    const struct program *program = grid->program;
    struct workload_step *step = meter->step = next_step(
        meter->workload, grid->launch->kernel - grid->module->functions.items, grid->warp_count);
    meter->operations++;
    step->launches++;
    step->blocks += grid->block_count;
    step->warps = grid->warp_count;
    step->resident_blocks = resident_blocks(grid);
    if (meter->settings.mode != METER_WORK) {
        return;
    }
    uint64_t share = MULTIPROCESSOR_L1_BYTES / step->resident_blocks;
    meter->l1_sectors = (share - LEAST(share, grid->shared_end)) / SECTOR_BYTES;
    meter->prices = memory_new(program->code.count, sizeof *meter->prices);
    for (size_t pc = 0; pc < program->code.count; pc++) {
        meter->prices[pc] = price_of(&program->code.items[pc], &program->origins.items[pc]);
    }
    clocks_begin_launch(meter, program);
}

void meter_add_instruction(struct meter *meter, size_t pc, uint64_t times, uint64_t wavefronts)
{
    struct price price = meter->prices[pc];
    uint64_t *counts = meter->step->counts;
    counts[COUNT_ISSUE_SLOTS] += times * price.slots;
    counts[COUNT_SPECIAL] += times * price.special;
    counts[COUNT_DOUBLE] += times * price.doubles;
    counts[COUNT_TENSOR] += times * price.tensor;
    counts[COUNT_L1_PASSES] += times * price.passes + wavefronts;
}

void meter_end_launch(struct meter *meter)
{
    uint32_t longest = 0;
    for (size_t i = 0; i < ATOMIC_QUEUES; i++) {
        longest = MOST(longest, meter->atomic_queues[i]);
        meter->atomic_queues[i] = 0;
    }
    meter->step->counts[COUNT_ATOMIC_QUEUE] += longest;
    free(TAKE(meter->prices));
    free(TAKE(meter->clock_of));
}
