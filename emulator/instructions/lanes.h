// How a handler is written: as one expression for one lane, which the compiler vectorises.
#pragma once

#include <math.h>

#include "emulator/instructions/instructions.h"
#include "emulator/machine/machine.h"

// For each PTX type, the C type of its value (as_) and of its lane in a register (in_). The bits
// above a narrow value in its lane mean nothing.
typedef uint8_t as_u8;
typedef int8_t as_s8;
typedef uint16_t as_u16, as_f16, as_bf16;
typedef int16_t as_s16;
typedef uint32_t as_u32, as_none, as_f16x2, as_bf16x2;
typedef int32_t as_s32;
typedef uint64_t as_u64, in_u64, in_s64;
typedef int64_t as_s64;
typedef float as_f32, in_f32;
typedef double as_f64, in_f64;
typedef uint32_t in_u8, in_s8, in_u16, in_s16, in_u32, in_s32, in_none, in_f16, in_bf16, in_f16x2,
    in_bf16x2;

#define UNUSED __attribute__((unused))
#define HANDLER_PARAMETERS                                                                         \
    struct warp *warp UNUSED, const struct instruction *in UNUSED, uint32_t mask UNUSED
#define HANDLER(name) static void name(HANDLER_PARAMETERS)
#define VECTOR_HANDLER(name) VECTORISED HANDLER(name)
#define OPERAND(index) operand_at(warp, in->operands[index])

// Room for a result that only some lanes will keep.
struct scratch {
    _Alignas(64) char bytes[8 * LANES];
};

// Where a handler may write all 32 lanes of a result. It then calls result_keep.
ALWAYS_INLINE void *result_place(const struct warp *warp, uint32_t operand, uint32_t mask,
                                 struct scratch *scratch)
{
    return (mask | warp->gone) == ALL_LANES ? warp->banks[0] + operand : scratch->bytes;
}

// Copies the lanes of `mask`, of 4 or 8 bytes each.
void lanes_blend(void *to, const void *from, uint32_t mask, size_t lane_bytes);

ALWAYS_INLINE void result_keep(const struct warp *warp, uint32_t operand, uint32_t mask,
                               const void *place, size_t lane_bytes)
{
    if (place != warp->banks[0] + operand) {
        lanes_blend(warp->banks[0] + operand, place, mask, lane_bytes);
    }
}

// Sets operand `index` of the active lanes to an expression of `lane`, which is computed for all.
#define SET_LANES(index, type, ...)                                                                \
    do {                                                                                           \
        struct scratch scratch_;                                                                   \
        uint32_t operand_ = in->operands[index];                                                   \
        in_##type *to_ = result_place(warp, operand_, mask, &scratch_);                            \
        FOR_LANES (lane) {                                                                         \
            to_[lane] = (in_##type)(as_##type)(__VA_ARGS__);                                       \
        }                                                                                          \
        result_keep(warp, operand_, mask, to_, sizeof *to_);                                       \
    } while (0)

#define WITH_SOURCES(A, B, C, expression)                                                          \
    __extension__({                                                                                \
        UNUSED as_##A a = (as_##A)all_a[lane];                                                     \
        UNUSED as_##B b = (as_##B)all_b[lane];                                                     \
        UNUSED as_##C c = (as_##C)all_c[lane];                                                     \
        expression;                                                                                \
    })

// A table of whole opcodes is a macro that applies ROW to each of
//     (handler's name, opcode, flags, result type, the types of a, b and c, expression).
// It is expanded once with DEFINE_HANDLER and once with LIST_ROW.
#define DEFINE_HANDLER(name, opcode, flags, D, A, B, C, expression)                                \
    VECTOR_HANDLER(name)                                                                           \
    {                                                                                              \
        const in_##A *all_a = OPERAND(1);                                                          \
        const in_##B *all_b = TYPE_##B ? OPERAND(2) : (const void *)lane_bit;                      \
        const in_##C *all_c = TYPE_##C ? OPERAND(3) : (const void *)lane_bit;                      \
        UNUSED uint32_t mode = in->mode;                                                           \
        if ((flags) & COSTLY) {                                                                    \
            in_##D *results = OPERAND(0);                                                          \
            FOR_LANES_IN (lane, mask) {                                                            \
                results[lane] = (in_##D)(as_##D)WITH_SOURCES(A, B, C, expression);                 \
            }                                                                                      \
        } else {                                                                                   \
            SET_LANES(0, D, WITH_SOURCES(A, B, C, expression));                                    \
        }                                                                                          \
    }
#define LIST_ROW(name, opcode, flags, D, A, B, C, expression)                                      \
    {opcode, name, flags, {TYPE_##D, TYPE_##A, TYPE_##B, TYPE_##C}, NULL},
// A handler of one source that a decoding function chooses.
#define UNARY_HANDLER(name, flags, D, A, expression)                                               \
    DEFINE_HANDLER(name, "", flags, D, A, none, none, expression)

// A mask of the lanes for which an expression of `lane` holds.
#define LANES_WHERE(condition)                                                                     \
    __extension__({                                                                                \
        uint32_t where_ = 0;                                                                       \
        FOR_LANES (lane) {                                                                         \
            where_ |= lane_bit[lane] & -(uint32_t)(condition);                                     \
        }                                                                                          \
        where_;                                                                                    \
    })

#define MAX_ACCESS_BYTES 16

#define COPY_ATOMICALLY(T)                                                                         \
    __atomic_store_n((T *)to, __atomic_load_n((const T *)from, __ATOMIC_ACQUIRE), __ATOMIC_RELEASE)

// Copies 1, 2, 4, 8 or 16 aligned bytes in one piece, so that no other thread sees half of it.
ALWAYS_INLINE void copy_whole(void *to, const void *from, size_t bytes)
{
    typedef char piece __attribute__((vector_size(MAX_ACCESS_BYTES), aligned(1)));
    switch (bytes) {
    case 1:
        COPY_ATOMICALLY(uint8_t);
        break;
    case 2:
        COPY_ATOMICALLY(uint16_t);
        break;
    case 4:
        COPY_ATOMICALLY(uint32_t);
        break;
    case 8:
        COPY_ATOMICALLY(uint64_t);
        break;
    default:
        *(volatile piece *)to = *(const volatile piece *)from;
    }
}

#define BIT_CAST(name, To, From)                                                                   \
    ALWAYS_INLINE To name(From from)                                                               \
    {                                                                                              \
        To to;                                                                                     \
        memcpy(&to, &from, sizeof to);                                                             \
        return to;                                                                                 \
    }
BIT_CAST(bits_of_f32, uint32_t, float)
BIT_CAST(f32_of_bits, float, uint32_t)
BIT_CAST(bits_of_f64, uint64_t, double)
BIT_CAST(f64_of_bits, double, uint64_t)

// A GPU's f32 arithmetic yields only this NaN. Its f64 arithmetic keeps payloads, as the host does.
ALWAYS_INLINE float canonical_f32(float x)
{
    return isnan(x) ? f32_of_bits(0x7FFFFFFF) : x;
}

ALWAYS_INLINE double canonical_f64(double x)
{
    return x;
}

ALWAYS_INLINE float flushed_f32(float x)
{
    uint32_t bits = bits_of_f32(x);
    return f32_of_bits(bits & 0x7F800000 ? bits : bits & 0x80000000);
}

ALWAYS_INLINE float with_product_sign(float x, float a, float b)
{
    return copysignf(x, f32_of_bits(bits_of_f32(a) ^ bits_of_f32(b)));
}

#define CLAMP(x, low, high) LEAST(MOST(x, low), high)
// To the range from 0 to 1, with NaN as 0.
#define SATURATED(x) ((x) > 0 ? LEAST(x, 1) : 0)
