// cvt. The common conversions are rows that vectorise; one general handler serves all the rest.
#include "emulator/instructions/minifloat.h"

ALWAYS_INLINE int32_t s32_of_whole(float x)
{
    int32_t inside = (int32_t)(fabsf(x) < 0x1p31F ? x : 0);
    return x >= 0x1p31F ? INT32_MAX : x <= -0x1p31F ? INT32_MIN : inside;
}

// Only a finite number is rounded, and with `finite` anything else steps towards zero.
ALWAYS_INLINE uint32_t tf32_away(uint32_t bits, bool finite)
{
    const uint32_t infinity = 0x7F800000;
    bits = (bits + ((bits & infinity) != infinity ? 0x1000 : 0)) & ~0x1FFFU;
    return bits - (finite && (bits & infinity) == infinity ? 0x2000 : 0);
}

#define TRUNCATED(x, least, most)                                                                  \
    ((x) >= (double)(most) ? (most) : (x) <= (double)(least) ? (least) : (__typeof__(most))(x))
#define TO_INTEGER_ROW(ROW, mode, function, D, A, least, most, of_nan)                             \
    ROW(mode##_##D##_##A, "cvt." #mode "." #D "." #A, COSTLY, D, A, none, none,                    \
        isnan(a) ? (of_nan) : TRUNCATED(function(a), least, most))

#define CAST_ROW(ROW, prefix, flags, D, A)                                                         \
    ROW(cvt_##D##_##A, "cvt." prefix #D "." #A, flags, D, A, none, none, a)

#define WHOLE_ROWS(ROW, mode, function)                                                            \
    ROW(mode##_f32, "cvt." #mode ".f32.f32", MAY_FLUSH | MAY_SATURATE, f32, f32, none, none,       \
        canonical_f32(function##f(a)))                                                             \
    ROW(mode##_f64, "cvt." #mode ".f64.f64", 0, f64, f64, none, none, function(a))                 \
    ROW(mode##_s32, "cvt." #mode ".s32.f32", MAY_FLUSH, s32, f32, none, none,                      \
        s32_of_whole(function##f(a)))

#define HALF_ROWS(ROW, H)                                                                          \
    ROW(cvt_to_##H, "cvt.rn." #H ".f32", 0, H, f32, none, none, H##_of_f32(a))                     \
    ROW(cvt_to_##H##x2, "cvt.rn." #H "x2.f32", 0, u32, f32, f32, none,                             \
        H##_of_f32(a) << 16 | H##_of_f32(b))

#define ROWS(ROW)                                                                                  \
    CAST_ROW(ROW, "", 0, u32, u32)                                                                 \
    CAST_ROW(ROW, "", 0, u32, u64)                                                                 \
    CAST_ROW(ROW, "", 0, u64, u32)                                                                 \
    CAST_ROW(ROW, "", 0, s64, s32)                                                                 \
    CAST_ROW(ROW, "", 0, u64, u64)                                                                 \
    CAST_ROW(ROW, "", MAY_ROUND | MAY_FLUSH | MAY_SATURATE, f32, s32)                              \
    CAST_ROW(ROW, "rn.", 0, f32, u32)                                                              \
    CAST_ROW(ROW, "", MAY_ROUND, f64, s32)                                                         \
    CAST_ROW(ROW, "rn.", 0, f64, u32)                                                              \
    CAST_ROW(ROW, "", MAY_FLUSH, f64, f32)                                                         \
    CAST_ROW(ROW, "rn.", COSTLY, f64, s64)                                                         \
    CAST_ROW(ROW, "rn.", COSTLY, f64, u64)                                                         \
    CAST_ROW(ROW, "rn.", COSTLY, f32, s64)                                                         \
    CAST_ROW(ROW, "rn.", COSTLY, f32, u64)                                                         \
    TO_INTEGER_ROW(ROW, rni, rint, s32, f64, INT32_MIN, INT32_MAX, INT32_MIN)                      \
    TO_INTEGER_ROW(ROW, rzi, , s32, f64, INT32_MIN, INT32_MAX, INT32_MIN)                          \
    TO_INTEGER_ROW(ROW, rzi, , s64, f64, INT64_MIN, INT64_MAX, INT64_MIN)                          \
    TO_INTEGER_ROW(ROW, rzi, , s64, f32, INT64_MIN, INT64_MAX, INT64_MIN)                          \
    TO_INTEGER_ROW(ROW, rzi, , u64, f64, 0, UINT64_MAX, 1ULL << 63)                                \
    TO_INTEGER_ROW(ROW, rzi, , u32, f32, 0, UINT32_MAX, 0)                                         \
    ROW(cvt_f32_f64, "cvt.f32.f64", MAY_ROUND | MAY_FLUSH | MAY_SATURATE, f32, f64, none, none, a) \
    ROW(cvt_f32_f32, "cvt.f32.f32", MAY_FLUSH | MAY_SATURATE, f32, f32, none, none,                \
        canonical_f32(a))                                                                          \
    WHOLE_ROWS(ROW, rni, rint)                                                                     \
    WHOLE_ROWS(ROW, rzi, trunc)                                                                    \
    WHOLE_ROWS(ROW, rmi, floor)                                                                    \
    WHOLE_ROWS(ROW, rpi, ceil)                                                                     \
    HALF_ROWS(ROW, f16)                                                                            \
    HALF_ROWS(ROW, bf16)                                                                           \
    ROW(cvt_tf32, "cvt.rna.tf32.f32", 0, u32, f32, none, none, tf32_away(bits_of_f32(a), false))   \
    ROW(cvt_tf32_finite, "cvt.rna.satfinite.tf32.f32", 0, u32, f32, none, none,                    \
        tf32_away(bits_of_f32(a), true))                                                           \
    ROW(cvt_from_f16, "cvt.f32.f16", MAY_FLUSH | MAY_SATURATE, f32, f16, none, none,               \
        canonical_f32(f32_of_f16(a)))                                                              \
    ROW(cvt_from_bf16, "cvt.f32.bf16", MAY_FLUSH, f32, bf16, none, none, f32_of_bf16(a))

ROWS(DEFINE_HANDLER)
// These keep the lowest 32 - `mode` bits.
UNARY_HANDLER(extend_unsigned, 0, u32, u32, a << mode >> mode)
UNARY_HANDLER(extend_signed, 0, s32, u32, (int32_t)(a << mode) >> mode)

// What the general handler does. It travels in an instruction's `offset`.
union conversion {
    struct {
        uint8_t to;
        uint8_t from;
        uint8_t rounding;
        bool whole; // round to a whole number
        bool saturates;
        bool finite;
        bool relu;
    };
    int64_t packed;
};

// A double that rounds to any narrower format as the integer would: the bits that it cannot hold
// leave a trace in its last.
static double odd_double(uint64_t magnitude, bool negative)
{
    if (magnitude >> 53) {
        magnitude = (magnitude & ~0x7FFULL) | (magnitude & 0x7FF ? 0x800 : 0);
    }
    return negative ? -(double)magnitude : (double)magnitude;
}

// Moves `near`, the nearest number to an exact one, by one step if `rounding` wants the other side.
// `above` is the sign of exact - near.
#define DIRECTED(near, above, rounding, next)                                                      \
    ((rounding) == ROUND_UP && (above) > 0                   ? next(near, INFINITY)                \
     : (rounding) == ROUND_DOWN && (above) < 0               ? next(near, -INFINITY)               \
     : (rounding) == ROUND_TO_ZERO && (above) * (near) < 0.0 ? next(near, 0)                       \
                                                             : (near))

static __int128 integer_of(enum type type, uint64_t bits)
{
    int unused = 64 - 8 * (int)type_bytes(type);
    return type_is_signed(type) ? (__int128)((int64_t)(bits << unused) >> unused)
                                : (__int128)(bits << unused >> unused);
}

static uint64_t clamped(enum type type, __int128 x)
{
    __int128 most = ((__int128)1 << (8 * type_bytes(type) - type_is_signed(type))) - 1;
    __int128 least = type_is_signed(type) ? -most - 1 : 0;
    return (uint64_t)CLAMP(x, least, most);
}

static uint64_t from_real(union conversion c, double x)
{
    if (type_is_integer(c.to)) {
        bool nan_is_least = type_bytes(c.to) == 8 || c.from == TYPE_f64;
        uint64_t of_nan = nan_is_least ? 1ULL << (8 * type_bytes(c.to) - 1) : 0;
        return isnan(x) ? (uint64_t)integer_of(c.to, of_nan)
                        : clamped(c.to, (__int128)CLAMP(x, -0x1p65, 0x1p65));
    }
    x = c.saturates ? SATURATED(x) : c.relu && x <= 0 ? 0 : x;
    if (c.to == TYPE_f64) {
        return bits_of_f64(x);
    }
    if (c.to == TYPE_f32) {
        float near = (float)x;
        int above = (x > near) - (x < near);
        return bits_of_f32(canonical_f32(DIRECTED(near, above, c.rounding, nextafterf)));
    }
    if (isnan(x) && c.from == TYPE_f64 && (c.to == TYPE_f16 || c.to == TYPE_bf16)) {
        // From f64 alone, a NaN keeps its sign and the top of its payload.
        uint32_t bits = bits_of_f32((float)x);
        return c.to == TYPE_bf16 ? bits >> 16 : (bits >> 16 & 0x8000) | (bits >> 13 & 0x7FFF);
    }
    return minifloat_narrow(c.to, x, c.rounding, c.finite) << (c.to == TYPE_tf32 ? 13 : 0);
}

static uint64_t from_integer(union conversion c, __int128 x)
{
    if (type_is_integer(c.to)) {
        return c.saturates ? clamped(c.to, x) : (uint64_t)integer_of(c.to, x);
    }
    if (c.to != TYPE_f64) {
        return from_real(c, odd_double(x < 0 ? -x : x, x < 0));
    }
    double near = x < 0 ? (double)(int64_t)x : (double)(uint64_t)x;
    int above = fabs(near) < 0x1p53 ? 0 : (x > (__int128)near) - (x < (__int128)near);
    return from_real(c, DIRECTED(near, above, c.rounding, nextafter));
}

static uint64_t converted(union conversion c, uint64_t bits)
{
    static double (*const to_whole[])(double) = {rint, trunc, floor, ceil};
    if (type_is_integer(c.from)) {
        return from_integer(c, integer_of(c.from, bits));
    }
    double x = c.from == TYPE_f64   ? f64_of_bits(bits)
               : c.from == TYPE_f32 ? f32_of_bits(bits)
                                    : minifloat_widen(c.from, bits);
    return from_real(c, c.whole ? to_whole[c.rounding](x) : x);
}

HANDLER(convert)
{
    union conversion c = {.packed = in->offset};
    FOR_LANES_IN (lane, mask) {
        uint64_t source = type_bytes(c.from) == 8 ? ((uint64_t *)OPERAND(1))[lane]
                                                  : ((uint32_t *)OPERAND(1))[lane] >> in->mode;
        if (type_bytes(c.to) == 8) {
            ((uint64_t *)OPERAND(0))[lane] = converted(c, source);
        } else {
            ((uint32_t *)OPERAND(0))[lane] = converted(c, source);
        }
    }
}

static void emit_extension(struct decoder *d, enum type type, value result, value source)
{
    EMIT(d, type_is_signed(type) ? extend_signed : extend_unsigned, 1, result, source)->mode =
        32 - 8 * type_bytes(type);
}

// Extends as the source's type says, then cuts and extends as the result's does.
static void emit_between_integers(struct decoder *d, enum type to, enum type from, value result,
                                  value source)
{
    unsigned to_bytes = type_bytes(to);
    unsigned from_bytes = type_bytes(from);
    if (from_bytes == 8 && to_bytes == 8) {
        EMIT(d, cvt_u64_u64, 1, result, source);
        return;
    }
    if (from_bytes == 8 || from_bytes < LEAST(to_bytes, 4)) {
        value word = temporary(d, TYPE_u32);
        if (from_bytes == 8) {
            EMIT(d, cvt_u32_u64, 1, word, source);
        } else {
            emit_extension(d, from, word, source);
        }
        source = word;
    }
    if (to_bytes == 8) {
        EMIT(d, type_is_signed(from) ? cvt_s64_s32 : cvt_u64_u32, 1, result, source);
    } else {
        emit_extension(d, to, result, source);
    }
}

// `shift` is where the element lies in its source.
static void emit_conversion(struct decoder *d, union conversion c, value result, value source,
                            uint32_t shift)
{
    struct instruction *in = EMIT(d, convert, 1, result, source);
    in->offset = c.packed;
    in->mode = shift;
}

// The upper element comes from the first source, or from the upper half of the only one.
static void emit_pair(struct decoder *d, union conversion c, enum type from, value result)
{
    value first = read_source(d, from);
    bool packed = from != c.from;
    value second = packed ? first : read_source(d, from);
    value upper = temporary(d, TYPE_u32);
    value lower = temporary(d, TYPE_u32);
    emit_conversion(d, c, upper, first, packed ? 8 * type_bytes(c.from) : 0);
    emit_conversion(d, c, lower, second, 0);
    emit_named(d, "shl.i32", upper, upper, constant(d, TYPE_u32, 8 * type_bytes(c.to)));
    emit_named(d, "or.i32", result, upper, lower);
}

static enum type element_of(struct decoder *d, enum type type)
{
    bool plain = type_is_integer(type) || type == TYPE_f32 || type == TYPE_f64;
    return plain || !require(d, minifloat_element(type)) ? type : minifloat_element(type);
}

static void decode_cvt(struct decoder *d)
{
    enum type to = take_type(d);
    enum type from = take_type(d);
    union conversion c = {.to = element_of(d, to), .from = element_of(d, from)};
    int whole = take_one_of(d, "rni rzi rmi rpi");
    int rounding = whole >= 0 ? whole : take_one_of(d, "rn rz rm rp");
    c.rounding = MOST(rounding, 0);
    c.whole = whole >= 0;
    c.saturates = take(d, "sat");
    c.finite = take(d, "satfinite");
    c.relu = take(d, "relu");
    value result = read_result(d, to);
    if (to != c.to) {
        require(d, type_bytes(from) <= 4);
        emit_pair(d, c, from, result);
        return;
    }
    bool flushes = (from == TYPE_f32 || to == TYPE_f32) && take(d, "ftz");
    value source = read_source(d, from);
    require(d, from == c.from && from != TYPE_tf32);
    if (type_is_integer(to) && type_is_integer(from) && !c.saturates) {
        emit_between_integers(d, to, from, result, source);
        return;
    }
    emit_conversion(d, c, result, flushes && from == TYPE_f32 ? emit_flushed(d, source) : source,
                    0);
    emit_finish(d, result, flushes && to == TYPE_f32, false);
}

const struct row convert_rows[] = {{"cvt", .decode = decode_cvt}, ROWS(LIST_ROW){0}};
