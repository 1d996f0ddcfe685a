// cp.async, cp.async.bulk and the mbarrier objects that track them. The bytes of a cp.async land
// only when its thread waits for them or ties them to an mbarrier, so that a missing wait shows. A
// bulk copy is complete as soon as it is issued. All addresses here are generic.
#include "emulator/analysis/examiner.h"
#include "emulator/instructions/lanes.h"

#define BULK_ALIGNMENT 16
// For each warp. Past it they all land, which a copy may do at any time.
#define MOST_PENDING_COPIES 4096

// The 64 bits of an mbarrier, whose meaning PTX leaves to the device.
union mbarrier {
    struct {
        uint64_t pending : 20;
        uint64_t expected : 20;
        uint64_t bytes_due : 23; // wraps below zero where a copy ends before it is announced
        uint64_t phase : 1;
    };
    uint64_t bits;
};

enum mbarrier_operation {
    MBARRIER_INIT,
    MBARRIER_EXPECT_BYTES,
    MBARRIER_COMPLETE_BYTES,
    MBARRIER_ARRIVE,
    MBARRIER_DROP,
};

static union mbarrier *mbarrier_of(struct warp *warp, const struct instruction *in, unsigned lane)
{
    return (union mbarrier *)access_checked(warp, in, lane, SPACE_GENERIC,
                                            ((uint64_t *)OPERAND(1))[lane], 8, 8, true);
}

// The operands are the state before, the address and a count; `mode` is the operation.
HANDLER(update_mbarrier)
{
    FOR_LANES_IN (lane, mask) {
        union mbarrier *barrier = mbarrier_of(warp, in, lane);
        uint32_t count = ((uint32_t *)OPERAND(2))[lane];
        ((uint64_t *)OPERAND(0))[lane] = barrier->bits;
        if (in->mode == MBARRIER_INIT) {
            *barrier = (union mbarrier){.pending = count, .expected = count};
        } else if (in->mode < MBARRIER_ARRIVE) {
            barrier->bytes_due += in->mode == MBARRIER_EXPECT_BYTES ? count : -count;
        } else {
            barrier->pending -= count;
            barrier->expected -= in->mode == MBARRIER_DROP ? count : 0;
        }
        if (!barrier->pending && !barrier->bytes_due) {
            barrier->pending = barrier->expected;
            barrier->phase ^= 1;
        }
    }
    warp->block->saw_change = true;
    if (warp->block->history) {
        hazards_see_signal(warp, false, true);
    }
}

// The operands are the result, the address, and a state or, if `mode` says so, a phase's parity.
HANDLER(test_mbarrier)
{
    uint32_t complete = 0;
    FOR_LANES_IN (lane, mask) {
        unsigned phase = in->mode ? ((uint32_t *)OPERAND(2))[lane] % 2
                                  : ((union mbarrier *)OPERAND(2))[lane].phase;
        complete |= (uint32_t)(mbarrier_of(warp, in, lane)->phase != phase) << lane;
    }
    predicate_set(warp, in->operands[0], mask, complete);
    if (warp->block->history && complete) {
        hazards_see_signal(warp, true, false);
    }
    if (complete != mask) {
        warp_spin(warp);
    }
}

UNARY_HANDLER(count_pending, COSTLY, u32, u64, (union mbarrier){.bits = a}.pending)

static void emit_update(struct decoder *d, enum mbarrier_operation operation, value state,
                        value address, value count)
{
    state = state ? state : temporary(d, TYPE_b64);
    EMIT(d, update_mbarrier, 1, state, address, count)->mode = operation;
}

static void decode_wait(struct decoder *d, enum space space)
{
    bool by_parity = take(d, "parity");
    value result = read_result(d, TYPE_pred);
    value address = read_generic_address(d, space);
    value phase = read_source(d, by_parity ? TYPE_b32 : TYPE_b64);
    if (has_operand(d)) {
        read_source(d, TYPE_u32); // how long it may wait
    }
    EMIT(d, test_mbarrier, 1, result, address, phase)->mode = by_parity;
}

static void decode_mbarrier(struct decoder *d)
{
    enum space space = take_space(d);
    take_ordering(d);
    require(d, take(d, "b64"));
    if (take_one_of(d, "test_wait try_wait") >= 0) {
        decode_wait(d, space);
    } else if (take(d, "inval")) {
        read_address(d, space);
    } else if (take(d, "pending_count")) {
        value result = read_result(d, TYPE_b32);
        value state = read_source(d, TYPE_b64);
        EMIT(d, count_pending, 1, result, state);
    } else {
        int operation = take_one_of(d, "init expect_tx complete_tx arrive arrive_drop");
        require(d, operation >= 0);
        take(d, "noComplete");
        value state = operation >= MBARRIER_ARRIVE ? read_result(d, TYPE_b64) : 0;
        value address = read_generic_address(d, space);
        value one = constant(d, TYPE_u32, 1);
        value count = has_operand(d) ? read_source(d, TYPE_u32) : one;
        if (take(d, "expect_tx")) {
            emit_update(d, MBARRIER_EXPECT_BYTES, 0, address, count);
            count = one;
        }
        emit_update(d, operation, state, address, count);
    }
}

// A copy that is not in bulk has one size in every lane: its alignment.
static void watch_copy(HANDLER_PARAMETERS)
{
    const uint64_t *to = OPERAND(0);
    const uint64_t *from = OPERAND(1);
    const uint32_t *bytes = OPERAND(2);
    uint32_t small = 0;
    uint32_t reading = 0;
    FOR_LANES_IN (lane, mask) {
        if (bytes[lane] == in->mode) {
            small |= 1U << lane;
            reading |= (uint32_t)(((uint32_t *)OPERAND(3))[lane] != 0) << lane;
        } else {
            watch_rows(warp, in, lane, (struct rows){from[lane], 0, 1, bytes[lane], false});
            watch_rows(warp, in, lane, (struct rows){to[lane], 0, 1, bytes[lane], true});
        }
    }
    watch_transfer(warp, in, reading, from, in->mode, false);
    watch_transfer(warp, in, small, to, in->mode, true);
}

// Completes the copies of those lanes, but for each lane's latest `spared_groups`. The copies that
// it has not committed yet count as its latest group.
static void land_copies(struct warp *warp, uint32_t mask, uint64_t spared_groups)
{
    size_t kept = 0;
    for (size_t i = 0; i < warp->copies.count; i++) {
        const struct pending_copy *copy = &warp->copies.items[i];
        if (mask >> copy->lane & 1 && warp->copy_group[copy->lane] - copy->group >= spared_groups) {
            memcpy(copy->to, copy->data, copy->bytes);
            if (warp->block->examined) {
                examiner_see_pending(warp, copy->to, copy->bytes, 0);
            }
        } else {
            warp->copies.items[kept++] = *copy;
        }
    }
    warp->copies.count = kept;
}

HANDLER(commit_copies)
{
    FOR_LANES_IN (lane, mask) {
        warp->copy_group[lane]++;
    }
}

// `offset` is the number of groups that may stay pending, as land_copies counts them.
HANDLER(await_copies)
{
    land_copies(warp, mask, (uint64_t)in->offset);
}

// The operands are where to, where from, the size, and how much of it is read rather than zeroed;
// `mode` is the alignment.
static void start_copies(HANDLER_PARAMETERS, bool bulk)
{
    if (warp->copies.count >= MOST_PENDING_COPIES) {
        land_copies(warp, ALL_LANES, 0);
    }
    FOR_LANES_IN (lane, mask) {
        uint32_t bytes = ((uint32_t *)OPERAND(2))[lane];
        uint32_t read = LEAST(((uint32_t *)OPERAND(3))[lane], bytes);
        if (bytes % in->mode) {
            warp_fault(warp, in, lane, EMULATOR_MISALIGNED_ADDRESS,
                       "began a bulk copy of %u bytes, which is not a multiple of %u", bytes,
                       in->mode);
        }
        if (!bytes) {
            continue;
        }
        char *to = access_checked(warp, in, lane, SPACE_GENERIC, ((uint64_t *)OPERAND(0))[lane],
                                  bytes, in->mode, true);
        if (!bulk && warp->block->examined) {
            examiner_see_pending(warp, to, bytes, watch_line(warp, in));
        }
        if (!bulk) {
            LIST_ADD(warp->copies,
                     (struct pending_copy){
                         .to = to, .group = warp->copy_group[lane], .lane = lane, .bytes = bytes});
            to = LIST_LAST(warp->copies)->data;
        }
        if (read) {
            memmove(to,
                    access_checked(warp, in, lane, SPACE_GENERIC, ((uint64_t *)OPERAND(1))[lane],
                                   read, in->mode, false),
                    read);
        }
        memset(to + read, 0, bytes - read);
    }
    if (warp->grid->watch) {
        watch_copy(warp, in, mask);
    }
}

HANDLER(copy_later)
{
    start_copies(warp, in, mask, false);
}

HANDLER(copy_in_bulk)
{
    start_copies(warp, in, mask, true);
}

static void emit_await(struct decoder *d, int64_t spared_groups)
{
    emit_list(d, await_copies, 0, NULL, 0)->offset = spared_groups;
}

static void decode_copy(struct decoder *d, bool bulk)
{
    bool has_policy = take_cache_hints(d);
    enum space to_space = take_space(d);
    enum space from_space = take_space(d);
    value to = read_generic_address(d, to_space);
    value from = read_generic_address(d, from_space);
    uint32_t alignment = bulk ? BULK_ALIGNMENT : read_literal(d, 16);
    require(d, alignment == 4 || alignment == 8 || alignment == 16);
    value bytes = bulk ? read_source(d, TYPE_u32) : constant(d, TYPE_u32, alignment);
    value read = bytes;
    if (!bulk && next_is_register(d, REGISTER_PREDICATE)) {
        value ignored = read_source(d, TYPE_pred);
        read = temporary(d, TYPE_u32);
        EMIT(d, row_find(slice_of("selp.i32"))->run, 1, read, constant(d, TYPE_u32, 0), bytes,
             ignored);
    } else if (!bulk && (has_policy ? has_two_operands(d) : has_operand(d))) {
        read = read_source(d, TYPE_u32);
    }
    EMIT(d, bulk ? copy_in_bulk : copy_later, 0, to, from, bytes, read)->mode = alignment;
    if (bulk && take(d, "mbarrier::complete_tx::bytes")) {
        emit_update(d, MBARRIER_COMPLETE_BYTES, 0, read_generic_address(d, SPACE_SHARED), bytes);
    } else {
        require(d, !bulk || take(d, "bulk_group"));
    }
    if (has_policy) {
        read_source(d, TYPE_b64);
    }
}

static void decode_cp(struct decoder *d)
{
    require(d, take(d, "async"));
    bool bulk = take(d, "bulk");
    if (take(d, "wait_group")) {
        take(d, "read");
        int64_t groups = read_literal(d, UINT32_MAX);
        if (!bulk) {
            emit_await(d, groups + 1);
        }
    } else if (take(d, "mbarrier")) {
        // Without .noinc it adds an arrival that is due, and then makes it.
        require(d, take(d, "arrive") && take(d, "b64"));
        value address = read_generic_address(d, take_space(d));
        emit_await(d, 0);
        emit_update(d, MBARRIER_ARRIVE, 0, address, constant(d, TYPE_u32, take(d, "noinc")));
    } else if (bulk && take(d, "prefetch")) {
        require(d, take(d, "L2"));
        read_address(d, take_space(d));
        read_source(d, TYPE_u32);
    } else if (take(d, "commit_group")) {
        if (!bulk) {
            emit_list(d, commit_copies, 0, NULL, 0);
        }
    } else if (take(d, "wait_all")) {
        emit_await(d, 0);
    } else {
        decode_copy(d, bulk);
    }
}

const struct row async_rows[] = {
    {"cp", .decode = decode_cp},
    {"mbarrier", .decode = decode_mbarrier},
    {0},
};
