// A block's sixteen barriers. As on a GPU, a warp arrives once all its live lanes have, from
// wherever in the code, and then counts as 32 threads.
#include "emulator/analysis/watch.h"

static uint32_t operand_of_lane(const struct warp *warp, unsigned lane, int operand)
{
    const struct instruction *in = instruction_of_lane(warp, lane);
    return ((const uint32_t *)operand_at(warp, in->operands[operand]))[lane];
}

ALWAYS_INLINE void resume(struct warp *warp, const struct barrier *barrier)
{
    for (uint32_t rest = barrier->voters ? warp->at_barrier : 0, group = 0; rest; rest &= ~group) {
        group = lanes_with_first(warp, rest);
        const struct instruction *in = instruction_of_lane(warp, __builtin_ctz(group));
        if (in->mode == BARRIER_COUNT) {
            FOR_LANES_IN (lane, group) {
                ((uint32_t *)operand_at(warp, in->operands[BARRIER_RESULT]))[lane] = barrier->ayes;
            }
        } else if (in->mode > BARRIER_COUNT) {
            bool result =
                in->mode == BARRIER_ALL ? barrier->ayes == barrier->voters : barrier->ayes;
            predicate_set(warp, in->operands[BARRIER_RESULT], group, -(uint32_t)result);
        }
    }
    FOR_LANES (lane) {
        warp->position[lane]++;
    }
    warp->ready = warp->at_barrier;
    warp->at_barrier = 0;
    warp->barrier = -1;
}

static bool open_if_complete(struct block *block, struct barrier *barrier, uint32_t excused)
{
    uint32_t expected = barrier->expected ? barrier->expected : block->live_warps;
    if (!barrier->arrived || barrier->arrived + excused < expected) {
        return false;
    }
    if (block->history) {
        hazards_see_opening(block, barrier - block->barriers);
    }
    for (uint32_t rest = barrier->waiting; rest; rest &= rest - 1) {
        resume(&block->warps[__builtin_ctz(rest)], barrier);
    }
    *barrier = (struct barrier){0};
    return true;
}

VECTORISED void barrier_arrive(struct warp *warp)
{
    unsigned first = __builtin_ctz(warp->at_barrier);
    const struct instruction *leading = instruction_of_lane(warp, first);
    uint32_t number = operand_of_lane(warp, first, BARRIER_NUMBER);
    if (number >= BARRIERS) {
        warp_fault(warp, leading, first, EMULATOR_TRAP, "used barrier %u, but a block has only %d",
                   number, BARRIERS);
    }
    struct barrier *barrier = &warp->block->barriers[number];
    for (uint32_t rest = warp->at_barrier, group = 0; rest; rest &= ~group) {
        group = lanes_with_first(warp, rest);
        unsigned lane = __builtin_ctz(group);
        const struct instruction *in = instruction_of_lane(warp, lane);
        if (operand_of_lane(warp, lane, BARRIER_NUMBER) != number) {
            warp_fault(warp, in, lane, EMULATOR_DEADLOCK,
                       "waits for ever at a barrier, since others of its warp wait at another");
        }
        if (in->mode >= BARRIER_COUNT) {
            uint32_t ayes = group & predicate_get(warp, in->operands[BARRIER_VOTE]);
            barrier->voters += __builtin_popcount(group);
            barrier->ayes += __builtin_popcount(ayes);
        }
    }
    if (warp->block->history) {
        hazards_see_arrival(warp, number);
    }
    barrier->arrived++;
    barrier->expected = (operand_of_lane(warp, first, BARRIER_THREADS) + LANES - 1ULL) / LANES;
    if (leading->mode == BARRIER_ARRIVE) {
        resume(warp, barrier);
    } else {
        barrier->waiting |= 1U << warp->index;
        warp->barrier = (int)number;
    }
    open_if_complete(warp->block, barrier, 0);
}

bool barrier_excuse_exited(struct block *block, bool last_resort)
{
    uint32_t exited = block->worker->grid->warp_count - block->live_warps;
    bool opened = false;
    for (int i = 0; i < BARRIERS; i++) {
        struct barrier *barrier = &block->barriers[i];
        if (barrier->waiting) {
            opened |=
                open_if_complete(block, barrier, last_resort && barrier->expected ? exited : 0);
        }
    }
    return opened;
}
