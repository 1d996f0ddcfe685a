// ld and st. Where a warp's addresses all lie in one span, they are checked together; otherwise,
// and for accesses that other threads may be watching, lane by lane.
#include "emulator/instructions/plan.h"

static char *place_of_lane(struct warp *warp, const struct instruction *in, uint32_t operand,
                           unsigned lane, bool writes)
{
    size_t bytes = in->bytes * in->count;
    return access_checked(warp, in, lane, in->space, address_of_lane(warp, in, operand, lane),
                          bytes, bytes, writes);
}

// The operands of a load are its elements and then its address; `mode` says if they are signed.
// Returns a hash of what was read, and where.
static uint64_t load_lanes(HANDLER_PARAMETERS)
{
    uint64_t hash = 0;
    FOR_LANES_IN (lane, mask) {
        const char *place = place_of_lane(warp, in, in->operands[in->count], lane, false);
        uint64_t words[3] = {0};
        copy_whole(words, place, in->bytes * in->count);
        hash = (hash + (uintptr_t)place) * 0x9E3779B97F4A7C15 + words[0] + 31 * words[1];
        for (int i = 0; i < in->count; i++) {
            uint64_t element = 0;
            memcpy(&element, (char *)words + i * in->bytes, sizeof element);
            int unused = 64 - 8 * in->bytes;
            if (in->bytes == 8) {
                ((uint64_t *)OPERAND(i))[lane] = element;
            } else {
                ((uint32_t *)OPERAND(i))[lane] =
                    in->mode ? (uint64_t)((int64_t)(element << unused) >> unused)
                             : element << unused >> unused;
            }
        }
    }
    return hash;
}

HANDLER(load_watched)
{
    warp_poll(warp, in, load_lanes(warp, in, mask));
    atomic_thread_fence(memory_order_acquire);
}

// The operands of a store are its address and then its elements.
HANDLER(store_lanes)
{
    atomic_thread_fence(memory_order_release);
    FOR_LANES_IN (lane, mask) {
        _Alignas(uint64_t) char bytes[4 * sizeof(uint64_t)] = {0};
        for (int i = 0; i < LEAST(in->count, 4); i++) {
            uint64_t element = in->bytes == 8 ? ((uint64_t *)OPERAND(1 + i))[lane]
                                              : ((uint32_t *)OPERAND(1 + i))[lane];
            memcpy(bytes + i * in->bytes, &element, sizeof element);
        }
        copy_whole(place_of_lane(warp, in, in->operands[0], lane, true), bytes,
                   in->bytes * in->count);
    }
}

// Runs a statement for each lane `half` + `k`, where `start` is the offset of lane `half`.
#define FOR_HALVES(statement)                                                                      \
    for (size_t half = 0; half < LANES; half += HALF_WARP) {                                       \
        size_t start = plan.offsets[half];                                                         \
        _Pragma("GCC ivdep") _Pragma("GCC unroll 4") for (size_t k = 0; k < HALF_WARP; k++)        \
        {                                                                                          \
            statement;                                                                             \
        }                                                                                          \
    }

#define LOAD_HANDLER(T)                                                                            \
    typedef as_##T unaligned_##T __attribute__((aligned(1)));                                      \
    VECTOR_HANDLER(load_##T)                                                                       \
    {                                                                                              \
        struct plan plan;                                                                          \
        if (!plan_access(warp, in, mask, in->operands[in->count], sizeof(as_##T), false, &plan)) { \
            load_lanes(warp, in, mask);                                                            \
            return;                                                                                \
        }                                                                                          \
        for (int i = 0; i < in->count; i++) {                                                      \
            const char *base = plan.base + i * sizeof(as_##T);                                     \
            struct scratch scratch;                                                                \
            in_##T *to = result_place(warp, in->operands[i], mask, &scratch);                      \
            if (plan.consecutive) {                                                                \
                FOR_HALVES(to[half + k] = ((const unaligned_##T *)(base + start))[k]);             \
            } else if (plan.uniform) {                                                             \
                FOR_HALVES(to[half + k] = *(const unaligned_##T *)(base + start));                 \
            } else {                                                                               \
                FOR_LANES (lane) {                                                                 \
                    to[lane] = *(const unaligned_##T *)(base + plan.offsets[lane]);                \
                }                                                                                  \
            }                                                                                      \
            result_keep(warp, in->operands[i], mask, to, sizeof *to);                              \
        }                                                                                          \
    }
LOAD_HANDLER(u8)
LOAD_HANDLER(s8) // NOLINT(bugprone-signed-char-misuse): the sign is meant to extend
LOAD_HANDLER(u16)
LOAD_HANDLER(s16)
LOAD_HANDLER(u32)
LOAD_HANDLER(u64)

#define STORE_HANDLER(T)                                                                           \
    VECTOR_HANDLER(store_##T)                                                                      \
    {                                                                                              \
        struct plan plan;                                                                          \
        if (!plan_access(warp, in, mask, in->operands[0], sizeof(as_##T), true, &plan)) {          \
            store_lanes(warp, in, mask);                                                           \
            return;                                                                                \
        }                                                                                          \
        for (int i = 0; i < in->count; i++) {                                                      \
            const in_##T *elements = OPERAND(1 + i);                                               \
            char *base = plan.base + i * sizeof(as_##T);                                           \
            if (plan.consecutive && mask == ALL_LANES) {                                           \
                FOR_HALVES(((unaligned_##T *)(base + start))[k] = elements[half + k]);             \
            } else if (mask == ALL_LANES) {                                                        \
                for (int lane = 0; lane < LANES; lane++) {                                         \
                    *(unaligned_##T *)(base + plan.offsets[lane]) = elements[lane];                \
                }                                                                                  \
            } else {                                                                               \
                FOR_LANES_IN (lane, mask) {                                                        \
                    *(unaligned_##T *)(base + plan.offsets[lane]) = elements[lane];                \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }
STORE_HANDLER(u8)
STORE_HANDLER(u16)
STORE_HANDLER(u32)
STORE_HANDLER(u64)

// A kernel's parameter, at an offset that was checked when it was decoded.
#define PARAMETER_HANDLER(T)                                                                       \
    VECTOR_HANDLER(load_parameter_##T)                                                             \
    {                                                                                              \
        as_##T same;                                                                               \
        memcpy(&same, (const char *)warp->grid->launch->parameters + in->offset, sizeof same);     \
        SET_LANES(0, T, same);                                                                     \
    }
PARAMETER_HANDLER(u32)
PARAMETER_HANDLER(u64)

bool take_ordering(struct decoder *d)
{
    take_one_of(d, "cta cluster gpu sys");
    take(d, "mmio");
    return take_one_of(d, "weak volatile relaxed acquire release acq_rel") > 0;
}

bool take_cache_hints(struct decoder *d)
{
    while (take_one_of(d, "ca cg cs lu cv wb wt nc L1::evict_normal L1::evict_unchanged "
                          "L1::evict_first L1::evict_last L1::no_allocate L2::evict_normal "
                          "L2::evict_first L2::evict_last L2::64B L2::128B L2::256B") >= 0) {
    }
    return take(d, "L2::cache_hint");
}

void instruction_address(struct instruction *in, struct address address, unsigned bytes,
                         unsigned count)
{
    in->offset = address.offset;
    in->space = address.space;
    in->narrow_address = address.narrow;
    in->bytes = bytes;
    in->count = count;
}

// What the modifiers of ld and st say.
struct transfer {
    enum space space;
    enum type type;
    unsigned bytes;
    int count;
    bool watched;
    uint8_t strength; // ACCESS_STRONG or 0
    bool has_policy;
};

static struct transfer take_transfer(struct decoder *d)
{
    struct transfer t = {.space = take_space(d), .count = 1 << (1 + take_one_of(d, "v2 v4"))};
    // A load that passes by the nearest cache is another way to wait for a flag.
    t.watched = take_ordering(d);
    t.strength = t.watched ? ACCESS_STRONG : 0;
    t.watched |= take_one_of(d, "cg cv") >= 0;
    t.has_policy = take_cache_hints(d);
    t.type = take_type(d);
    t.bytes = type_bytes(t.type);
    if (!require(d, t.bytes && t.bytes <= 8 && t.bytes * t.count <= MAX_ACCESS_BYTES)) {
        t.bytes = 1;
    }
    return t;
}

static void decode_ld(struct decoder *d)
{
    static handler *const loads[2][4] = {{load_u8, load_u16, load_u32, load_u64},
                                         {load_s8, load_s16, load_u32, load_u64}};
    struct transfer t = take_transfer(d);
    value operands[5];
    read_vector(d, t.type, true, operands, t.count);
    struct address address = read_address(d, t.space);
    operands[t.count] = address.base;
    if (t.has_policy) {
        read_source(d, TYPE_b64);
    }
    uint32_t parameter_bytes = d->program->routines.items[0].function->parameter_bytes;
    if (address.space == SPACE_PARAM && address.base == constant(d, TYPE_u64, 0) && t.bytes >= 4 &&
        (uint64_t)address.offset < parameter_bytes &&
        address.offset + t.bytes * t.count <= parameter_bytes) {
        for (int i = 0; i < t.count; i++) {
            EMIT(d, t.bytes == 8 ? load_parameter_u64 : load_parameter_u32, 1, operands[i])
                ->offset = address.offset + i * t.bytes;
        }
        return;
    }
    bool is_signed = type_is_signed(t.type);
    handler *run = t.watched ? load_watched : loads[is_signed][__builtin_ctz(t.bytes)];
    struct instruction *in = emit_list(d, run, t.count, operands, t.count + 1);
    instruction_address(in, address, t.bytes, t.count);
    in->mode = is_signed;
    in->access = ACCESS_LOAD | t.strength;
}

static void decode_st(struct decoder *d)
{
    static handler *const stores[] = {store_u8, store_u16, store_u32, store_u64};
    struct transfer t = take_transfer(d);
    struct address address = read_address(d, t.space);
    value operands[5] = {address.base};
    read_vector(d, t.type, false, operands + 1, t.count);
    if (t.has_policy) {
        read_source(d, TYPE_b64);
    }
    handler *run = t.watched ? store_lanes : stores[__builtin_ctz(t.bytes)];
    struct instruction *in = emit_list(d, run, 0, operands, t.count + 1);
    instruction_address(in, address, t.bytes, t.count);
    in->access = ACCESS_STORE | t.strength;
}

// prefetch and its kin advise caches that the emulator does not have, and cannot fault.
static void decode_advice(struct decoder *d)
{
    enum space space = take_space(d);
    take_one_of(d, "L1 L2");
    take_cache_hints(d);
    read_address(d, space);
    if (has_operand(d)) {
        read_literal(d, UINT32_MAX);
    }
}

static void decode_createpolicy(struct decoder *d)
{
    require(d, take(d, "fractional") && take(d, "b64"));
    take(d, "L2::evict_unchanged");
    take_cache_hints(d);
    emit_named(d, "cvt.u64.u64", read_result(d, TYPE_b64), constant(d, TYPE_b64, 0), 0);
    if (has_operand(d)) {
        read_source(d, TYPE_f32);
    }
}

const struct row memory_rows[] = {
    {"ld", .decode = decode_ld},
    {"ldu", .decode = decode_ld},
    {"st", .decode = decode_st},
    {"prefetch", .decode = decode_advice},
    {"prefetchu", .decode = decode_advice},
    {"applypriority", .decode = decode_advice},
    {"discard", .decode = decode_advice},
    {"createpolicy", .decode = decode_createpolicy},
    {0},
};
