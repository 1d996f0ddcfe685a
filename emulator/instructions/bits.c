// Logic, shifts and bit fields.
#include "emulator/instructions/lanes.h"

ALWAYS_INLINE uint64_t low_ones(uint32_t count)
{
    return count >= 64 ? ~0ULL : (1ULL << count) - 1;
}

ALWAYS_INLINE uint64_t reversed(uint64_t x)
{
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    x = (x & 0x0F0F0F0F0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F0F0F0F0F);
    return __builtin_bswap64(x);
}

// The position of the highest one, or all ones.
ALWAYS_INLINE uint32_t highest_one(uint64_t x)
{
    return x ? 63U - __builtin_clzll(x) : ~0U;
}

ALWAYS_INLINE uint32_t shift_to_top(uint64_t x, uint32_t bits)
{
    return x ? bits - 1 - highest_one(x) : ~0U;
}

// `x` has been extended to 64 bits as its type says.
static uint64_t extract_field(uint64_t x, uint32_t position, uint32_t length, bool is_signed)
{
    uint64_t shifted = is_signed ? (uint64_t)((int64_t)x >> LEAST(position, 63))
                                 : (position < 64 ? x >> position : 0);
    bool negative = is_signed && length && (shifted >> (LEAST(length, 64) - 1) & 1);
    return negative ? shifted | ~low_ones(length) : shifted & low_ones(length);
}

ALWAYS_INLINE uint64_t field_mask(uint32_t position, uint32_t length)
{
    return position < 64 ? low_ones(length) << position : 0;
}

static uint32_t permute(uint32_t a, uint32_t b, uint32_t selectors)
{
    uint64_t bytes = (uint64_t)b << 32 | a;
    uint32_t result = 0;
    for (int i = 0; i < 4; i++, selectors >>= 4) {
        uint8_t byte = bytes >> 8 * (selectors & 7);
        result |= (uint32_t)(selectors & 8 ? (byte & 0x80 ? 0xFF : 0) : byte) << 8 * i;
    }
    return result;
}

// The `offset`th one in `bits`, counting from `base`, downwards if negative.
static uint32_t find_nth_one(uint32_t bits, uint32_t base, int32_t offset)
{
    if (!offset) {
        return base < 32 && (bits >> base & 1) ? base : ~0U;
    }
    int step = offset > 0 ? 1 : -1;
    for (uint32_t at = base; at < 32; at += step) {
        offset -= bits >> at & 1 ? step : 0;
        if (!offset) {
            return at;
        }
    }
    return ~0U;
}

#define SIZE_ROWS(ROW, bits, T, S)                                                                 \
    ROW(and_##T, "and.i" #bits, 0, T, T, T, none, (a & b))                                         \
    ROW(or_##T, "or.i" #bits, 0, T, T, T, none, a | b)                                             \
    ROW(xor_##T, "xor.i" #bits, 0, T, T, T, none, a ^ b)                                           \
    ROW(not_##T, "not.i" #bits, 0, T, T, none, none, ~a)                                           \
    ROW(cnot_##T, "cnot.b" #bits, 0, T, T, none, none, !a)                                         \
    ROW(shl_##T, "shl.i" #bits, 0, T, T, u32, none,                                                \
        ((in_##T)a << (in_##T)(b % (bits))) & -(in_##T)(b < (bits)))                               \
    ROW(shr_##T, "shr.i" #bits, 0, T, T, u32, none,                                                \
        ((in_##T)a >> (in_##T)(b % (bits))) & -(in_##T)(b < (bits)))                               \
    ROW(shr_##S, "shr." #S, 0, S, S, u32, none, a >> LEAST(b, (bits) - 1U))

#define FIELD_ROWS(ROW, bits, T, S)                                                                \
    ROW(popc_##T, "popc.b" #bits, COSTLY, u32, T, none, none, __builtin_popcountll(a))             \
    ROW(clz_##T, "clz.b" #bits, COSTLY, u32, T, none, none, (bits) - 1 - highest_one(a))           \
    ROW(brev_##T, "brev.b" #bits, COSTLY, T, T, none, none, reversed(a) >> (64 - (bits)))          \
    ROW(bfind_##T, "bfind." #T, COSTLY, u32, T, none, none, highest_one(a))                        \
    ROW(bfind_##S, "bfind." #S, COSTLY, u32, S, none, none, highest_one(a < 0 ? ~a : a))           \
    ROW(bfind_shift_##T, "bfind.shiftamt." #T, COSTLY, u32, T, none, none, shift_to_top(a, bits))  \
    ROW(bfind_shift_##S, "bfind.shiftamt." #S, COSTLY, u32, S, none, none,                         \
        shift_to_top(a < 0 ? ~a : a, bits))                                                        \
    ROW(bfe_##T, "bfe." #T, COSTLY, T, T, u32, u32, extract_field(a, b & 0xFF, c & 0xFF, false))   \
    ROW(bfe_##S, "bfe." #S, COSTLY, T, S, u32, u32, extract_field(a, b & 0xFF, c & 0xFF, true))

#define WRAP(x) ((x) % 32)
#define LIMIT(x) LEAST(x, 32)
#define PAIR ((uint64_t)b << 32 | a)
#define COUNT_ROWS(ROW, mode, COUNT)                                                               \
    ROW(shf_l_##mode, "shf.l." #mode ".b32", 0, u32, u32, u32, u32, PAIR << COUNT(c) >> 32)        \
    ROW(shf_r_##mode, "shf.r." #mode ".b32", 0, u32, u32, u32, u32, PAIR >> COUNT(c))              \
    ROW(bmsk_##mode, "bmsk." #mode ".b32", COSTLY, u32, u32, u32, none,                            \
        field_mask(COUNT(a), COUNT(b)))                                                            \
    ROW(szext_u_##mode, "szext." #mode ".u32", COSTLY, u32, u32, u32, none,                        \
        extract_field(a, 0, COUNT(b), false))                                                      \
    ROW(szext_s_##mode, "szext." #mode ".s32", COSTLY, u32, s32, u32, none,                        \
        extract_field(a, 0, COUNT(b), true))

// A mode of prmt is four sets of selectors, of which c picks one.
#define PERMUTE_ROW(ROW, mode, sets)                                                               \
    ROW(prmt_##mode, "prmt.b32." #mode, COSTLY, u32, u32, u32, u32,                                \
        permute(a, b, (uint64_t)(sets) >> 16 * (c & 3)))

#define ROWS(ROW)                                                                                  \
    SIZE_ROWS(ROW, 16, u16, s16)                                                                   \
    SIZE_ROWS(ROW, 32, u32, s32)                                                                   \
    SIZE_ROWS(ROW, 64, u64, s64)                                                                   \
    FIELD_ROWS(ROW, 32, u32, s32)                                                                  \
    FIELD_ROWS(ROW, 64, u64, s64)                                                                  \
    COUNT_ROWS(ROW, wrap, WRAP)                                                                    \
    COUNT_ROWS(ROW, clamp, LIMIT)                                                                  \
    PERMUTE_ROW(ROW, f4e, 0x6543543243213210)                                                      \
    PERMUTE_ROW(ROW, b4e, 0x0123701267015670)                                                      \
    PERMUTE_ROW(ROW, rc8, 0x3333222211110000)                                                      \
    PERMUTE_ROW(ROW, ecl, 0x3333322232113210)                                                      \
    PERMUTE_ROW(ROW, ecr, 0x3210221011100000)                                                      \
    PERMUTE_ROW(ROW, rc16, 0x3232101032321010)                                                     \
    ROW(prmt, "prmt.b32", COSTLY, u32, u32, u32, u32, permute(a, b, c))                            \
    ROW(fns, "fns.b32", COSTLY, u32, u32, u32, s32, find_nth_one(a, b, c))

ROWS(DEFINE_HANDLER)

#define INSERT_HANDLER(T)                                                                          \
    HANDLER(bfi_##T)                                                                               \
    {                                                                                              \
        const in_##T *field = OPERAND(1);                                                          \
        const in_##T *into = OPERAND(2);                                                           \
        const uint32_t *position = OPERAND(3);                                                     \
        const uint32_t *length = OPERAND(4);                                                       \
        FOR_LANES_IN (lane, mask) {                                                                \
            uint64_t ones = field_mask(position[lane] & 0xFF, length[lane] & 0xFF);                \
            ((in_##T *)OPERAND(0))[lane] =                                                         \
                (into[lane] & ~ones) | ((uint64_t)field[lane] << position[lane] % 64 & ones);      \
        }                                                                                          \
    }
INSERT_HANDLER(u32)
INSERT_HANDLER(u64)

ALWAYS_INLINE uint32_t look_up(uint32_t a, uint32_t b, uint32_t c, uint32_t table)
{
    uint32_t result = 0;
    for (int row = 0; row < 8; row++) {
        result |=
            -(table >> row & 1) & (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    }
    return result;
}

VECTOR_HANDLER(lop3)
{
    const uint32_t *a = OPERAND(1);
    const uint32_t *b = OPERAND(2);
    const uint32_t *c = OPERAND(3);
    uint32_t table = *(const uint32_t *)OPERAND(4);
    SET_LANES(0, u32, look_up(a[lane], b[lane], c[lane], table));
}

#define PREDICATE_HANDLER(name, expression)                                                        \
    HANDLER(name)                                                                                  \
    {                                                                                              \
        uint32_t a = predicate_get(warp, in->operands[1]);                                         \
        UNUSED uint32_t b = predicate_get(warp, in->operands[2]);                                  \
        predicate_set(warp, in->operands[0], mask, expression);                                    \
    }
PREDICATE_HANDLER(and_pred, (a & b))
PREDICATE_HANDLER(or_pred, a | b)
PREDICATE_HANDLER(xor_pred, a ^ b)
PREDICATE_HANDLER(not_pred, ~a)
PREDICATE_HANDLER(mov_pred, a)

const struct row bit_rows[] = {
    {"and.pred", and_pred, .types = {TYPE_pred, TYPE_pred, TYPE_pred}},
    {"or.pred", or_pred, .types = {TYPE_pred, TYPE_pred, TYPE_pred}},
    {"xor.pred", xor_pred, .types = {TYPE_pred, TYPE_pred, TYPE_pred}},
    {"not.pred", not_pred, .types = {TYPE_pred, TYPE_pred}},
    {"mov.pred", mov_pred, .types = {TYPE_pred, TYPE_pred}},
    {"bfi.b32", bfi_u32, .types = {TYPE_u32, TYPE_u32, TYPE_u32, TYPE_u32, TYPE_u32}},
    {"bfi.b64", bfi_u64, .types = {TYPE_u64, TYPE_u64, TYPE_u64, TYPE_u32, TYPE_u32}},
    {"lop3.b32", lop3, .types = {TYPE_u32, TYPE_u32, TYPE_u32, TYPE_u32, TYPE_u32}},
    ROWS(LIST_ROW){0},
};
