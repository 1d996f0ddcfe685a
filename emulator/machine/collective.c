// The meeting of lanes in shfl.sync and its kin. Lanes meet if they name the same members in the
// same operation, wherever in the code each of them is. Each offers a value to the others, and its
// own instruction then reads the offers.
#include "emulator/analysis/watch.h"

ALWAYS_INLINE void offer(struct warp *warp, const struct instruction *in, uint32_t mask)
{
    const void *values = operand_at(warp, in->operands[COLLECTIVE_OFFER]);
    if (in->bytes == 4 && mask == ALL_LANES) {
        FOR_LANES (lane) {
            warp->offered[lane] = ((const uint32_t *)values)[lane];
        }
        return;
    }
    FOR_LANES_IN (lane, in->bytes ? mask : 0) {
        warp->offered[lane] = in->bytes == 8   ? ((const uint64_t *)values)[lane]
                              : in->bytes == 4 ? ((const uint32_t *)values)[lane]
                                               : *(const uint32_t *)values >> lane & 1;
    }
}

ALWAYS_INLINE void gather(struct warp *warp, uint32_t lanes, uint32_t named)
{
    warp->offering = lanes;
    if (warp->block->history) {
        hazards_see_meeting(warp, lanes | named);
    }
}

VECTORISED bool collective_try(struct warp *warp, const struct instruction *in, uint32_t mask)
{
    const uint32_t *members = operand_at(warp, in->operands[COLLECTIVE_MEMBERS]);
    uint32_t named = 0;
    FOR_LANES (lane) {
        named |= members[lane] & -(uint32_t)((mask & lane_bit[lane]) != 0);
    }
    if (named & ~(mask | warp->gone)) {
        return false;
    }
    offer(warp, in, mask);
    gather(warp, mask, named);
    in->run(warp, in, mask);
    return true;
}

static uint32_t members_of(const struct warp *warp, unsigned lane)
{
    const struct instruction *in = instruction_of_lane(warp, lane);
    return ((const uint32_t *)operand_at(warp, in->operands[COLLECTIVE_MEMBERS]))[lane];
}

static void meet(struct warp *warp, uint32_t lanes)
{
    for (uint32_t rest = lanes, group = 0; rest; rest &= ~group) {
        group = lanes_with_first(warp, rest);
        offer(warp, instruction_of_lane(warp, __builtin_ctz(group)), group);
    }
    gather(warp, lanes, members_of(warp, __builtin_ctz(lanes)));
    for (uint32_t rest = lanes, group = 0; rest; rest &= ~group) {
        group = lanes_with_first(warp, rest);
        const struct instruction *in = instruction_of_lane(warp, __builtin_ctz(group));
        in->run(warp, in, group);
        lanes_move(warp, group, warp->position[__builtin_ctz(group)] + 1);
    }
    warp->at_collective &= ~lanes;
    warp->ready |= lanes;
}

void collective_settle(struct warp *warp)
{
    for (uint32_t rest = warp->at_collective; rest;) {
        unsigned first = __builtin_ctz(rest);
        uint32_t members = members_of(warp, first);
        handler *operation = instruction_of_lane(warp, first)->run;
        uint32_t alike = 0;
        FOR_LANES_IN (lane, rest) {
            if (members_of(warp, lane) == members &&
                instruction_of_lane(warp, lane)->run == operation) {
                alike |= 1U << lane;
            }
        }
        rest &= ~alike;
        if (!(members & ~(alike | warp->gone))) {
            meet(warp, alike);
        }
    }
}
