// What a warp's lanes do together: shuffles, votes, matches and reductions.
#include "emulator/instructions/lanes.h"

// A lane that takes no part offers zero.
#define SHUFFLE(name, source_lane, in_range)                                                       \
    VECTOR_HANDLER(name)                                                                           \
    {                                                                                              \
        const uint32_t *all_b = OPERAND(4);                                                        \
        const uint32_t *all_c = OPERAND(5);                                                        \
        uint32_t sources[LANES];                                                                   \
        uint32_t valid = 0;                                                                        \
        FOR_LANES (lane) {                                                                         \
            int b = all_b[lane] & 31;                                                              \
            int segment = all_c[lane] >> 8 & 31;                                                   \
            int bound = (lane & segment) | (all_c[lane] & 31 & ~segment);                          \
            int source = (source_lane);                                                            \
            valid |= lane_bit[lane] & -(uint32_t)(in_range);                                       \
            sources[lane] = (in_range) ? source : lane;                                            \
        }                                                                                          \
        FOR_LANES_IN (lane, ~warp->offering) {                                                     \
            warp->offered[lane] = 0;                                                               \
        }                                                                                          \
        SET_LANES(COLLECTIVE_RESULT, u32, warp->offered[sources[lane]]);                           \
        predicate_set(warp, in->operands[COLLECTIVE_PREDICATE], mask, valid);                      \
    }
SHUFFLE(shuffle_up, lane - b, source >= bound)
SHUFFLE(shuffle_down, lane + b, source <= bound)
SHUFFLE(shuffle_butterfly, lane ^ b, source <= bound)
SHUFFLE(shuffle_index, (lane & segment) | (b & ~segment), source <= bound)

static uint32_t members_of(const struct warp *warp, const struct instruction *in, unsigned lane)
{
    return ((const uint32_t *)OPERAND(COLLECTIVE_MEMBERS))[lane] & warp->offering;
}

static uint32_t lanes_offering(const struct warp *warp, uint64_t offer)
{
    return LANES_WHERE(warp->offered[lane] == offer);
}

// Sets both results of each lane from expressions of its `members`. What `prepare` works out from
// them alone is shared by neighbours that have the same.
#define COLLECTIVE(name, prepare, result, holds)                                                   \
    HANDLER(name)                                                                                  \
    {                                                                                              \
        uint32_t predicate = 0;                                                                    \
        uint32_t members = members_of(warp, in, __builtin_ctz(mask));                              \
        UNUSED uint32_t prepared = (prepare);                                                      \
        FOR_LANES_IN (lane, mask) {                                                                \
            if (members != members_of(warp, in, lane)) {                                           \
                members = members_of(warp, in, lane);                                              \
                prepared = (prepare);                                                              \
            }                                                                                      \
            predicate |= (uint32_t)(holds) << lane;                                                \
            ((uint32_t *)OPERAND(COLLECTIVE_RESULT))[lane] = (result);                             \
        }                                                                                          \
        predicate_set(warp, in->operands[COLLECTIVE_PREDICATE], mask, predicate);                  \
    }

// `mode` is the operation, in the order of decode_redux, with this bit if it is signed.
#define REDUCE_SIGNED 8

static uint32_t reduce(const struct warp *warp, uint32_t members, uint32_t mode)
{
    uint32_t flip = mode & REDUCE_SIGNED ? 1U << 31 : 0;
    uint32_t results[] = {0, UINT32_MAX, 0, UINT32_MAX, 0, 0};
    FOR_LANES_IN (lane, members) {
        uint32_t x = warp->offered[lane];
        results[0] += x;
        results[1] = LEAST(results[1], x ^ flip);
        results[2] = MOST(results[2], x ^ flip);
        results[3] &= x;
        results[4] |= x;
        results[5] ^= x;
    }
    results[1] ^= flip;
    results[2] ^= flip;
    return results[mode % REDUCE_SIGNED];
}

#define AYES (members & lanes_offering(warp, 1))
#define FIRST_MEMBER __builtin_ctz(members | 1U << 31)
COLLECTIVE(vote_all, AYES, 0, prepared == members)
COLLECTIVE(vote_any, AYES, 0, prepared != 0)
COLLECTIVE(vote_uniform, AYES, 0, !prepared || prepared == members)
COLLECTIVE(vote_ballot, AYES, prepared, false)
COLLECTIVE(match_any, 0, (members & lanes_offering(warp, warp->offered[lane])), false)
COLLECTIVE(match_all, !(members & ~lanes_offering(warp, warp->offered[FIRST_MEMBER])),
           prepared ? members : 0, prepared)
COLLECTIVE(redux, reduce(warp, members, in->mode), prepared, false)
COLLECTIVE(elect, FIRST_MEMBER, prepared, prepared == lane)

HANDLER(only_meet)
{
}

// Reads the members, which come last. `operands` has the results and the offer in place.
static struct instruction *emit_collective(struct decoder *d, handler *run, value operands[6],
                                           unsigned offer_bytes)
{
    require(d, take(d, "sync"));
    operands[COLLECTIVE_MEMBERS] = read_source(d, TYPE_b32);
    if (!operands[COLLECTIVE_RESULT]) {
        operands[COLLECTIVE_RESULT] = temporary(d, TYPE_b32);
    }
    if (!operands[COLLECTIVE_PREDICATE]) {
        operands[COLLECTIVE_PREDICATE] = temporary(d, TYPE_pred);
    }
    struct instruction *in = emit_list(d, run, 2, operands, operands[5] ? 6 : offer_bytes ? 4 : 3);
    in->flow = FLOW_COLLECTIVE;
    in->bytes = offer_bytes;
    return in;
}

static void read_results(struct decoder *d, value operands[6])
{
    operands[COLLECTIVE_RESULT] = read_result(d, TYPE_b32);
    operands[COLLECTIVE_PREDICATE] = read_second_result(d);
}

static void decode_shfl(struct decoder *d)
{
    static handler *const modes[] = {shuffle_up, shuffle_down, shuffle_butterfly, shuffle_index};
    int mode = take_one_of(d, "up down bfly idx");
    value operands[6] = {0};
    if (require(d, mode >= 0 && take(d, "b32"))) {
        read_results(d, operands);
        for (int i = COLLECTIVE_OFFER; i < 6; i++) {
            operands[i] = read_source(d, TYPE_b32);
        }
        emit_collective(d, modes[mode], operands, 4);
    }
}

static void decode_vote(struct decoder *d)
{
    static handler *const modes[] = {vote_ballot, vote_all, vote_any, vote_uniform};
    int mode = take_one_of(d, "ballot all any uni");
    value operands[6] = {0};
    if (require(d, mode >= 0 && take(d, mode ? "pred" : "b32"))) {
        operands[mode ? COLLECTIVE_PREDICATE : COLLECTIVE_RESULT] =
            read_result(d, mode ? TYPE_pred : TYPE_b32);
        operands[COLLECTIVE_OFFER] = read_source(d, TYPE_pred);
        emit_collective(d, modes[mode], operands, 1);
    }
}

static void decode_match(struct decoder *d)
{
    int mode = take_one_of(d, "any all");
    enum type type = take_type(d);
    value operands[6] = {0};
    require(d, mode >= 0 && (type == TYPE_b32 || type == TYPE_b64));
    read_results(d, operands);
    operands[COLLECTIVE_OFFER] = read_source(d, type);
    emit_collective(d, mode ? match_all : match_any, operands, type_bytes(type));
}

static void decode_redux(struct decoder *d)
{
    int operation = take_one_of(d, "add min max and or xor");
    int type = take_one_of(d, "s32 u32 b32");
    value operands[6] = {0};
    require(d, operation >= 0 && type >= 0);
    read_results(d, operands);
    operands[COLLECTIVE_OFFER] = read_source(d, TYPE_b32);
    emit_collective(d, redux, operands, 4)->mode = operation | (type == 0 ? REDUCE_SIGNED : 0);
}

static void decode_elect(struct decoder *d)
{
    value operands[6] = {0};
    read_results(d, operands);
    emit_collective(d, elect, operands, 0);
}

void emit_warp_meeting(struct decoder *d, value members)
{
    // It has no results, but the members must stand in their place.
    EMIT(d, only_meet, 0, members, members, members)->flow = FLOW_COLLECTIVE;
}

HANDLER(read_active_mask)
{
    SET_LANES(0, u32, mask);
}

const struct row warp_rows[] = {
    {"shfl", .decode = decode_shfl},
    {"vote", .decode = decode_vote},
    {"match", .decode = decode_match},
    {"redux", .decode = decode_redux},
    {"elect", .decode = decode_elect},
    {"activemask.b32", read_active_mask, .types = {TYPE_b32}},
    {0},
};
