// Runs a warp. Every lane has its own position. The ready lanes that are furthest behind run
// together until they part, wait, or catch up with others, which they then join: decode/flow.c has
// ordered the code so that this reconverges where a GPU does. Lanes that spin let the others go
// first, as independent thread scheduling promises.
#include "emulator/analysis/examiner.h"

// Lanes that are let past a loop lose their convergence with those in it. So the looping lanes
// first give way only to other warps, for a few turns if they are seen to spin and for many if not.
#define IMPATIENCE_LIMIT 64
#define IMPATIENCE_OF_SPINNING 16

struct group {
    uint32_t lanes;
    uint32_t position;
    uint32_t next_position; // of the ready lanes nearest ahead, or UINT32_MAX
};

void warp_spin(struct warp *warp)
{
    warp->spinning = true;
    warp->fuel = 1;
}

// A hash holds the host's addresses, so which polls collide differs from run to run. A watched warp
// must spin the same each time, and so keeps its polls in order instead.
static uint32_t *place_of_poll(struct warp *warp, uint64_t hash)
{
    uint32_t *polls = warp->recent_polls;
    if (!warp->grid->watch) {
        return &polls[(hash >> 58) % RECENT_POLLS];
    }
    for (int i = 0; i < RECENT_POLLS; i++) {
        if (polls[i] == (uint32_t)(hash >> 24)) {
            return &polls[i];
        }
    }
    memmove(polls + 1, polls, (RECENT_POLLS - 1) * sizeof *polls);
    return polls;
}

void warp_poll(struct warp *warp, const struct instruction *in, uint64_t hash)
{
    hash = (hash ^ hash >> 32 ^ (uintptr_t)in) * 0x9E3779B97F4A7C15;
    uint32_t *recent = place_of_poll(warp, hash);
    if (*recent == (uint32_t)(hash >> 24)) {
        warp_spin(warp);
    } else {
        *recent = hash >> 24;
        warp->block->saw_change = true;
    }
}

ALWAYS_INLINE uint32_t least_position(const struct warp *warp, uint32_t mask)
{
    uint32_t least = UINT32_MAX;
    FOR_LANES (lane) {
        uint32_t position = warp->position[lane] | -(uint32_t)((mask & lane_bit[lane]) == 0);
        least = position < least ? position : least;
    }
    return least;
}

ALWAYS_INLINE struct group choose_group(struct warp *warp)
{
    if (!(warp->ready & ~warp->passed_over)) {
        warp->passed_over = 0;
    }
    uint32_t candidates = warp->ready & ~warp->passed_over;
    struct group group = {.position = least_position(warp, candidates)};
    FOR_LANES (lane) {
        group.lanes |= lane_bit[lane] & -(uint32_t)(warp->position[lane] == group.position);
    }
    group.lanes &= warp->ready;
    candidates &= ~group.lanes;
    group.next_position = candidates ? least_position(warp, candidates) : UINT32_MAX;
    return group;
}

static enum turn give_way(struct warp *warp, uint32_t lanes)
{
    bool spinning = warp->spinning;
    warp->spinning = false;
    warp->fuel = TURN_FUEL;
    warp->impatience += spinning ? IMPATIENCE_OF_SPINNING : 1;
    if (lanes == warp->ready) {
        warp->impatience = 0;
    } else if (warp->impatience >= IMPATIENCE_LIMIT) {
        warp->impatience = 0;
        warp->passed_over |= lanes;
    }
    return spinning ? TURN_SPINNING : TURN_TIRED;
}

// Performs an instruction at which `mask` stops running. Their positions are at it.
static void leave_group(struct warp *warp, const struct instruction *in, uint32_t mask)
{
    if (in->flow == FLOW_JUMP) {
        in->run(warp, in, mask);
        return;
    }
    warp->ready &= ~mask;
    warp->passed_over &= ~mask;
    warp->gone |= in->flow == FLOW_EXIT ? mask : 0;
    warp->at_barrier |= in->flow == FLOW_BARRIER ? mask : 0;
    warp->at_collective |= in->flow == FLOW_COLLECTIVE ? mask : 0;
    if (warp->at_collective) {
        collective_settle(warp);
    }
    if (warp->at_barrier && warp->at_barrier == ~warp->gone) {
        barrier_arrive(warp);
    }
}

// Runs the group until it must be chosen anew. Returns the lanes whose turn is over, if any.
ALWAYS_INLINE uint32_t run_group(struct warp *warp, struct group group, bool watched, bool yields)
{
    const struct instruction *code = warp->grid->program->code.items;
    uint32_t depth = group.position - POSITION_PC(group.position);
    uint32_t ahead = group.next_position - depth;
    const struct instruction *stop =
        code + (ahead <= MAX_INSTRUCTIONS ? ahead : warp->grid->program->code.count);
    const struct instruction *in = code + POSITION_PC(group.position);
    while (in < stop) {
        if (yields && in->access & ACCESS_STORE && (warp->before_store = !warp->before_store)) {
            break;
        }
        if (!watched && __builtin_expect(in->plain, true)) {
            in->run(warp, in, group.lanes);
            in++;
            continue;
        }
        uint32_t mask = group.lanes;
        if (in->guarded) {
            mask &= predicate_get(warp, in->guard) ^ -(uint32_t)in->guard_negated;
        }
        if (watched && warp->block->examined) {
            trials_see_instruction(warp, in, mask);
        }
        if (watched) {
            watch_instruction(warp, in, group.lanes, mask);
        }
        if (!mask || (in->flow == FLOW_COLLECTIVE && collective_try(warp, in, mask))) {
            in++;
        } else if (in->flow == FLOW_NEXT) {
            in->run(warp, in, mask);
            in++;
        } else if (in->flow == FLOW_BRANCH) {
            bool spent = code + in->mode <= in && --warp->fuel == 0;
            if (spent || mask != group.lanes) {
                lanes_move(warp, group.lanes, depth + (in + 1 - code));
                lanes_move(warp, mask, depth + in->mode);
                return spent ? mask : 0;
            }
            in = code + in->mode;
        } else {
            if (mask != group.lanes) {
                lanes_move(warp, group.lanes, depth + (in + 1 - code));
            }
            lanes_move(warp, mask, depth + (in - code));
            leave_group(warp, in, mask);
            return 0;
        }
    }
    lanes_move(warp, group.lanes, depth + (in - code));
    return 0;
}

ALWAYS_INLINE enum turn run_turn(struct warp *warp, bool watched, bool yields)
{
    while (warp->ready) {
        uint32_t spent = run_group(warp, choose_group(warp), watched, yields);
        if (spent) {
            return give_way(warp, spent);
        }
        if (yields && warp->before_store) {
            warp->yields--;
            if (!warp->yields || !(warp->drift >> warp->yields % 32 & 1)) {
                return TURN_YIELDED;
            }
        }
    }
    return TURN_OVER;
}

// The loop is compiled three times, so that the others cost the usual one nothing.
VECTORISED enum turn warp_run(struct warp *warp)
{
    if (warp->grid->watch) {
        return run_turn(warp, true, false);
    }
    return warp->yields ? run_turn(warp, false, true) : run_turn(warp, false, false);
}
