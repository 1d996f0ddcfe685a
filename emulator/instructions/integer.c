// Integer arithmetic. Whatever can overflow is done unsigned.
#include "emulator/instructions/lanes.h"

typedef __int128 as_s128;
typedef unsigned __int128 as_u128;

#define HIGH(W, bits) (((as_##W)a * b) >> (bits))
#define LOW_24(T, x) ((as_##T)((uint32_t)(x) << 8) >> 8)
#define PRODUCT_24(T) ((int64_t)LOW_24(T, a) * LOW_24(T, b))
#define SATURATED_S32(x) CLAMP(x, INT32_MIN, INT32_MAX)

// The rows for one size, where sign does not matter. U is wide enough to escape promotion to int.
#define SIZE_ROWS(ROW, bits, T, U)                                                                 \
    ROW(add_##T, "add.i" #bits, 0, T, T, T, none, a + b)                                           \
    ROW(sub_##T, "sub.i" #bits, 0, T, T, T, none, a - b)                                           \
    ROW(neg_##T, "neg.s" #bits, 0, T, T, none, none, -a)                                           \
    ROW(abs_##T, "abs.s" #bits, 0, T, T, none, none, (as_s##bits)a < 0 ? -a : a)                   \
    ROW(mul_lo_##T, "mul.lo.i" #bits, 0, T, T, T, none, ((as_##U)a * b))                           \
    ROW(mad_lo_##T, "mad.lo.i" #bits, 0, T, T, T, T, ((as_##U)a * b + c))

// The rows for one type, whose unsigned kin is U and whose double width is W.
#define TYPE_ROWS(ROW, bits, T, U, W)                                                              \
    ROW(min_##T, "min." #T, 0, T, T, T, none, LEAST(a, b))                                         \
    ROW(max_##T, "max." #T, 0, T, T, T, none, MOST(a, b))                                          \
    ROW(mul_hi_##T, "mul.hi." #T, 0, T, T, T, none, HIGH(W, bits))                                 \
    ROW(mad_hi_##T, "mad.hi." #T, 0, U, T, T, U, (as_##U)HIGH(W, bits) + c)                        \
    ROW(sad_##T, "sad." #T, COSTLY, U, T, T, U, c + (as_##U)MOST(a, b) - (as_##U)LEAST(a, b))      \
    ROW(div_##T, "div." #T, (bits) == 64 ? COSTLY : 0, U, T, T, none, quotient_##T(a, b))          \
    ROW(rem_##T, "rem." #T, (bits) == 64 ? COSTLY : 0, U, T, T, none,                              \
        b ? (as_##U)a - quotient_##T(a, b) * (as_##U)b : ~0ULL)

#define WIDE_ROWS(ROW, T, W, U)                                                                    \
    ROW(mul_wide_##T, "mul.wide." #T, 0, W, T, T, none, ((as_##W)a * b))                           \
    ROW(mad_wide_##T, "mad.wide." #T, 0, U, T, T, U, (as_##U)((as_##W)a * b) + c)

#define ROWS_24(ROW, T)                                                                            \
    ROW(mul24_lo_##T, "mul24.lo." #T, COSTLY, u32, T, T, none, PRODUCT_24(T))                      \
    ROW(mul24_hi_##T, "mul24.hi." #T, COSTLY, u32, T, T, none, PRODUCT_24(T) >> 16)                \
    ROW(mad24_lo_##T, "mad24.lo." #T, COSTLY, u32, T, T, u32, PRODUCT_24(T) + c)                   \
    ROW(mad24_hi_##T, "mad24.hi." #T, COSTLY, u32, T, T, u32, (PRODUCT_24(T) >> 16) + c)

// Dot products of the bytes or halves of a with the bytes of b; A and B are s or u.
#define PART(S, bits, x, index) ((uint32_t)(as_##S##bits)((x) >> (bits) * (index)))
#define TERM(A, bits, B, i, j) (PART(A, bits, a, i) * PART(B, 8, b, j))
#define DOT_ROWS(ROW, A, B)                                                                        \
    ROW(dp4a_##A##B, "dp4a." #A "32." #B "32", 0, u32, u32, u32, u32,                              \
        c + TERM(A, 8, B, 0, 0) + TERM(A, 8, B, 1, 1) + TERM(A, 8, B, 2, 2) + TERM(A, 8, B, 3, 3)) \
    ROW(dp2a_lo_##A##B, "dp2a.lo." #A "32." #B "32", 0, u32, u32, u32, u32,                        \
        c + TERM(A, 16, B, 0, 0) + TERM(A, 16, B, 1, 1))                                           \
    ROW(dp2a_hi_##A##B, "dp2a.hi." #A "32." #B "32", 0, u32, u32, u32, u32,                        \
        c + TERM(A, 16, B, 0, 2) + TERM(A, 16, B, 1, 3))

#define PAIRWISE(S, operation)                                                                     \
    ((uint16_t)operation((as_##S)a, (as_##S)b) |                                                   \
     (uint32_t)(uint16_t)operation((as_##S)(a >> 16), (as_##S)(b >> 16)) << 16)
#define PLUS(a, b) ((a) + (b))
#define MIN_RELU(a, b) MOST(LEAST(a, b), 0)
#define MAX_RELU(a, b) MOST(MOST(a, b), 0)
#define PAIR_ROW(ROW, name, opcode, S, operation)                                                  \
    ROW(name, opcode, COSTLY, u32, u32, u32, none, PAIRWISE(S, operation))

#define ROWS(ROW)                                                                                  \
    SIZE_ROWS(ROW, 16, u16, u32)                                                                   \
    SIZE_ROWS(ROW, 32, u32, u32)                                                                   \
    SIZE_ROWS(ROW, 64, u64, u64)                                                                   \
    TYPE_ROWS(ROW, 16, u16, u16, u32)                                                              \
    TYPE_ROWS(ROW, 16, s16, u16, s32)                                                              \
    TYPE_ROWS(ROW, 32, u32, u32, u64)                                                              \
    TYPE_ROWS(ROW, 32, s32, u32, s64)                                                              \
    TYPE_ROWS(ROW, 64, u64, u64, u128)                                                             \
    TYPE_ROWS(ROW, 64, s64, u64, s128)                                                             \
    WIDE_ROWS(ROW, u16, u32, u32)                                                                  \
    WIDE_ROWS(ROW, s16, s32, u32)                                                                  \
    WIDE_ROWS(ROW, u32, u64, u64)                                                                  \
    WIDE_ROWS(ROW, s32, s64, u64)                                                                  \
    ROWS_24(ROW, u32)                                                                              \
    ROWS_24(ROW, s32)                                                                              \
    DOT_ROWS(ROW, u, u)                                                                            \
    DOT_ROWS(ROW, u, s)                                                                            \
    DOT_ROWS(ROW, s, u)                                                                            \
    DOT_ROWS(ROW, s, s)                                                                            \
    PAIR_ROW(ROW, add_u16x2, "add.u16x2", u16, PLUS)                                               \
    PAIR_ROW(ROW, add_s16x2, "add.s16x2", s16, PLUS)                                               \
    PAIR_ROW(ROW, min_u16x2, "min.u16x2", u16, LEAST)                                              \
    PAIR_ROW(ROW, min_s16x2, "min.s16x2", s16, LEAST)                                              \
    PAIR_ROW(ROW, max_u16x2, "max.u16x2", u16, MOST)                                               \
    PAIR_ROW(ROW, max_s16x2, "max.s16x2", s16, MOST)                                               \
    PAIR_ROW(ROW, min_relu_s16x2, "min.s16x2.relu", s16, MIN_RELU)                                 \
    PAIR_ROW(ROW, max_relu_s16x2, "max.s16x2.relu", s16, MAX_RELU)                                 \
    ROW(min_relu, "min.s32.relu", 0, s32, s32, s32, none, MIN_RELU(a, b))                          \
    ROW(max_relu, "max.s32.relu", 0, s32, s32, s32, none, MAX_RELU(a, b))                          \
    ROW(relu_min, "min.relu.s32", 0, s32, s32, s32, none, MIN_RELU(a, b))                          \
    ROW(relu_max, "max.relu.s32", 0, s32, s32, s32, none, MAX_RELU(a, b))                          \
    ROW(add_sat, "add.sat.s32", COSTLY, s32, s32, s32, none, SATURATED_S32((int64_t)a + b))        \
    ROW(sub_sat, "sub.sat.s32", COSTLY, s32, s32, s32, none, SATURATED_S32((int64_t)a - b))        \
    ROW(mad_hi_sat, "mad.hi.sat.s32", COSTLY, s32, s32, s32, s32,                                  \
        SATURATED_S32(HIGH(s64, 32) + c))                                                          \
    ROW(mad24_hi_sat, "mad24.hi.sat.s32", COSTLY, s32, s32, s32, s32,                              \
        SATURATED_S32((PRODUCT_24(s32) >> 16) + c))

// Division by zero gives all ones. Up to 32 bits, a division of doubles is exact and vectorises.
ALWAYS_INLINE uint32_t quotient_s32(int32_t a, int32_t b)
{
    double quotient = (double)a / (b ? b : 1);
    uint32_t whole = (int32_t)(quotient > INT32_MAX ? INT32_MIN : quotient);
    return b ? whole : ~0U;
}

ALWAYS_INLINE uint32_t quotient_u32(uint32_t a, uint32_t b)
{
    uint32_t whole = (int32_t)((double)a / (b > 1 ? b : 2));
    return b > 1 ? whole : b ? a : ~0U;
}

#define quotient_s16 quotient_s32
#define quotient_u16 quotient_u32

ALWAYS_INLINE uint64_t quotient_u64(uint64_t a, uint64_t b)
{
    return b ? a / b : ~0ULL;
}

ALWAYS_INLINE uint64_t quotient_s64(int64_t a, int64_t b)
{
    return b == -1 ? -(uint64_t)a : b ? (uint64_t)(a / b) : ~0ULL;
}

ROWS(DEFINE_HANDLER)

enum {
    CARRY_SUBTRACTS = 1,
    CARRY_IS_WIDE = 2,
};

// The operands are the sum, the carry out, a, b and the carry in.
HANDLER(add_with_carry)
{
    uint32_t carries = predicate_get(warp, in->operands[4]);
    uint32_t out = 0;
    bool wide = in->mode & CARRY_IS_WIDE;
    FOR_LANES_IN (lane, mask) {
        as_u128 a = wide ? ((uint64_t *)OPERAND(2))[lane] : ((uint32_t *)OPERAND(2))[lane];
        as_u128 b = wide ? ((uint64_t *)OPERAND(3))[lane] : ((uint32_t *)OPERAND(3))[lane];
        b += carries >> lane & 1;
        as_u128 sum = in->mode & CARRY_SUBTRACTS ? a - b : a + b;
        out |= (uint32_t)(sum >> (wide ? 64 : 32) & 1) << lane;
        if (wide) {
            ((uint64_t *)OPERAND(0))[lane] = sum;
        } else {
            ((uint32_t *)OPERAND(0))[lane] = sum;
        }
    }
    predicate_set(warp, in->operands[1], mask, out);
}

// add.cc, addc, sub.cc, subc, mad.cc and madc.
static void decode_carrying(struct decoder *d)
{
    static handler *const products[2][4] = {{mul_lo_u32, mul_lo_u32, mul_lo_u64, mul_lo_u64},
                                            {mul_hi_u32, mul_hi_s32, mul_hi_u64, mul_hi_s64}};
    const char *mnemonic = d->statement.opcode.start;
    bool takes_carry = mnemonic[3] == 'c';
    bool gives_carry = take(d, "cc");
    if (!takes_carry && !gives_carry && mnemonic[0] != 'm') {
        decode_half(d);
        return;
    }
    int half = mnemonic[0] == 'm' ? take_one_of(d, "lo hi") : -1;
    int kind = take_one_of(d, "u32 s32 u64 s64");
    if (!require(d,
                 kind >= 0 && (takes_carry || gives_carry) && (mnemonic[0] != 'm' || half >= 0))) {
        return;
    }
    enum type type = kind >= 2 ? TYPE_u64 : TYPE_u32;
    if (!d->body.carry) {
        d->body.carry = new_register(d, REGISTER_PREDICATE, false);
    }
    value result = read_result(d, type);
    value a = read_source(d, type);
    value b = read_source(d, type);
    if (half >= 0) {
        value product = temporary(d, type);
        EMIT(d, products[half][kind], 1, product, a, b);
        a = product;
        b = read_source(d, type);
    }
    value carry_out = gives_carry ? d->body.carry : temporary(d, TYPE_pred);
    value carry_in = takes_carry ? d->body.carry : constant(d, TYPE_pred, 0);
    EMIT(d, add_with_carry, 2, result, carry_out, a, b, carry_in)->mode =
        (mnemonic[0] == 's' ? CARRY_SUBTRACTS : 0) | (kind >= 2 ? CARRY_IS_WIDE : 0);
}

const struct row integer_rows[] = {
    {"add", .decode = decode_carrying},
    {"addc", .decode = decode_carrying},
    {"sub", .decode = decode_carrying},
    {"subc", .decode = decode_carrying},
    {"mad", .decode = decode_carrying},
    {"madc", .decode = decode_carrying},
    ROWS(LIST_ROW){0},
};
