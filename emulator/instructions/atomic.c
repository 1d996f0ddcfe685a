// atom, red and fences. Global atomics are the host's own, since blocks run on several threads.
#include "emulator/instructions/minifloat.h"
#include "emulator/instructions/plan.h"

// The new value from the old, a, and the operands b and c.
typedef uint64_t update(uint64_t a, uint64_t b, uint64_t c);

#define UPDATE(name, expression)                                                                   \
    static uint64_t name(uint64_t a UNUSED, uint64_t b, uint64_t c UNUSED)                         \
    {                                                                                              \
        return (expression);                                                                       \
    }
#define HALF_SUM(H, shift) H##_of_f32(f32_of_##H(a >> (shift)) + f32_of_##H(b >> (shift)))

UPDATE(add, a + b)
UPDATE(both, (a & b))
UPDATE(either, a | b)
UPDATE(differ, a ^ b)
UPDATE(exchange, b)
UPDATE(swap_if_equal, a == b ? c : a)
UPDATE(increment, a >= b ? 0 : a + 1)
UPDATE(decrement, !a || a > b ? b : a - 1)
UPDATE(min_unsigned, LEAST(a, b))
UPDATE(max_unsigned, MOST(a, b))
UPDATE(min_s32, LEAST((int32_t)a, (int32_t)b))
UPDATE(max_s32, MOST((int32_t)a, (int32_t)b))
UPDATE(min_s64, LEAST((int64_t)a, (int64_t)b))
UPDATE(max_s64, MOST((int64_t)a, (int64_t)b))
UPDATE(add_f32, bits_of_f32(canonical_f32(f32_of_bits(a) + f32_of_bits(b))))
UPDATE(add_flushed, bits_of_f32(flushed_f32(canonical_f32(flushed_f32(f32_of_bits(a)) +
                                                          flushed_f32(f32_of_bits(b))))))
UPDATE(add_f64, bits_of_f64(f64_of_bits(a) + f64_of_bits(b)))
UPDATE(add_f16, HALF_SUM(f16, 0) | HALF_SUM(f16, 16) << 16)
UPDATE(add_bf16, HALF_SUM(bf16, 0) | HALF_SUM(bf16, 16) << 16)

#define OF(type) (1U << TYPE_##type)
#define WORDS (OF(b32) | OF(b64) | OF(u32) | OF(u64) | OF(s32) | OF(s64))

static const struct operation {
    const char *name;
    uint32_t types;
    update *apply;
} operations[] = {
    {"add", WORDS, add},
    {"add", OF(f32), add_f32},
    {"add", OF(f64), add_f64},
    {"add", OF(f16) | OF(f16x2), add_f16},
    {"add", OF(bf16) | OF(bf16x2), add_bf16},
    {"and", WORDS, both},
    {"or", WORDS, either},
    {"xor", WORDS, differ},
    {"exch", WORDS, exchange},
    {"cas", WORDS | OF(b16), swap_if_equal},
    {"inc", OF(u32), increment},
    {"dec", OF(u32), decrement},
    {"min", OF(u32) | OF(u64), min_unsigned},
    {"max", OF(u32) | OF(u64), max_unsigned},
    {"min", OF(s32), min_s32},
    {"max", OF(s32), max_s32},
    {"min", OF(s64), min_s64},
    {"max", OF(s64), max_s64},
};

// Each returns the old value, and sets *changed if the new one differs.
#define APPLY(T)                                                                                   \
    static uint64_t apply_##T(void *place, update *apply, uint64_t b, uint64_t c, bool private,    \
                              bool *changed)                                                       \
    {                                                                                              \
        as_##T old = __atomic_load_n((as_##T *)place, __ATOMIC_SEQ_CST);                           \
        as_##T new = apply(old, (as_##T)b, c);                                                     \
        if (private) {                                                                             \
            *(as_##T *)place = new;                                                                \
        }                                                                                          \
        while (!private && new != old &&                                                           \
               !__atomic_compare_exchange_n((as_##T *)place, &old, new, true, __ATOMIC_SEQ_CST,    \
                                            __ATOMIC_SEQ_CST)) {                                   \
            new = apply(old, (as_##T)b, c);                                                        \
        }                                                                                          \
        *changed |= new != old;                                                                    \
        return old;                                                                                \
    }
APPLY(u16)
APPLY(u32)
APPLY(u64)

// The operands are the old value, the address, b and c. `count` is how many elements must be
// aligned together.
VECTOR_HANDLER(run_atomic)
{
    struct plan plan;
    bool planned = plan_access(warp, in, mask, in->operands[1], in->bytes, true, &plan);
    bool changed = false;
    uint64_t hash = 0;
    FOR_LANES_IN (lane, mask) {
        uint64_t address = address_of_lane(warp, in, in->operands[1], lane);
        char *place = planned ? plan.base + plan.offsets[lane]
                              : access_checked(warp, in, lane, in->space, address, in->bytes,
                                               in->bytes * in->count, true);
        bool private = (uintptr_t)place != address; // only a global address is the host's own
        update *apply = operations[in->mode].apply;
        apply = apply == add_f32 && !private ? add_flushed : apply;
        uint64_t old = 0;
        if (in->bytes == 8) {
            old = ((uint64_t *)OPERAND(0))[lane] =
                apply_u64(place, apply, ((uint64_t *)OPERAND(2))[lane],
                          ((uint64_t *)OPERAND(3))[lane], private, &changed);
        } else {
            old = ((uint32_t *)OPERAND(0))[lane] = (in->bytes == 4 ? apply_u32 : apply_u16)(
                place, apply, ((uint32_t *)OPERAND(2))[lane], ((uint32_t *)OPERAND(3))[lane],
                private, &changed);
        }
        hash = (hash + address) * 0x9E3779B97F4A7C15 + old;
    }
    if (changed) {
        warp->block->saw_change = true;
    } else {
        warp_poll(warp, in, hash);
    }
}

static void decode_atomic(struct decoder *d)
{
    bool returns = d->statement.opcode.start[0] == 'a';
    enum space space = take_space(d);
    take_ordering(d);
    take(d, "noftz");
    bool has_policy = take(d, "L2::cache_hint");
    int count = 1 << (1 + take_one_of(d, "v2 v4 v8"));
    enum type type = take_type(d);
    size_t index = 0;
    while (!((operations[index].types >> type & 1) && take(d, operations[index].name))) {
        if (!require(d, ++index < ARRAY_COUNT(operations))) {
            return;
        }
    }
    value results[8];
    value sources[8];
    if (returns) {
        read_vector(d, type, true, results, count);
    }
    struct address address = read_address(d, space);
    read_vector(d, type, false, sources, count);
    value other = operations[index].apply == swap_if_equal ? read_source(d, type) : sources[0];
    if (has_policy) {
        read_source(d, TYPE_b64);
    }
    // A vector's results may be among its later sources, so they are written last.
    value olds[8];
    for (int i = 0; i < count; i++) {
        olds[i] = returns && count == 1 ? results[0] : temporary(d, type);
        struct instruction *in = EMIT(d, run_atomic, 1, olds[i], address.base, sources[i], other);
        instruction_address(in, address, type_bytes(type), i ? 1 : count);
        in->mode = index;
        in->access = ACCESS_LOAD | ACCESS_STORE | ACCESS_STRONG;
        address.offset = (int64_t)((uint64_t)address.offset + type_bytes(type));
    }
    for (int i = 0; returns && count > 1 && require(d, type_bytes(type) <= 4) && i < count; i++) {
        emit_named(d, "cvt.u32.u32", results[i], olds[i], 0);
    }
}

// A fence in a loop is how a plain load is made to wait for a flag.
HANDLER(run_fence)
{
    atomic_thread_fence(memory_order_seq_cst);
    warp_poll(warp, in, 0);
}

static void decode_fence(struct decoder *d)
{
    while (take_one_of(d, "sc acq_rel acquire release cta cluster gl gpu sys proxy alias async "
                          "global shared::cta shared::cluster mbarrier_init") >= 0) {
    }
    emit_list(d, run_fence, 0, NULL, 0);
}

const struct row atomic_rows[] = {
    {"atom", .decode = decode_atomic},
    {"red", .decode = decode_atomic},
    {"membar", .decode = decode_fence},
    {"fence", .decode = decode_fence},
    {0},
};
