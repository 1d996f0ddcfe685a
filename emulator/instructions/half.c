// Arithmetic in f16 and bf16, alone and in pairs. It is done in f32, which has more than twice
// their precision, so that rounding twice does no harm; fma takes more care.
#include "emulator/instructions/minifloat.h"

// The sum rounded to odd: its last bit says whether anything was lost, for the next rounding.
ALWAYS_INLINE double odd_sum(double a, double b)
{
    double sum = a + b;
    double part = sum - a;
    double lost = (a - (sum - part)) + (b - part);
    uint64_t bits = bits_of_f64(sum);
    uint64_t odd = (bits - ((bits ^ bits_of_f64(lost)) >> 63)) | 1;
    return fabs(lost) > 0 ? f64_of_bits(odd) : sum;
}

ALWAYS_INLINE float odd_f32(double x)
{
    float near = (float)x;
    uint32_t odd = (bits_of_f32(near) - (fabsf(near) > fabs(x))) | 1;
    return fabs(near - x) > 0 ? f32_of_bits(odd) : near;
}

ALWAYS_INLINE float fused(float x, float y, float z)
{
    return odd_f32(odd_sum((double)x * y, z));
}

// With .ftz, `least` is the bits of the smallest number that is normal once rounded to 11 bits.
#define LEAST_UNFLUSHED_F16 0x387FF000
ALWAYS_INLINE float unless_tiny(float x, uint32_t least)
{
    return fabsf(x) < f32_of_bits(least) ? copysignf(0, x) : x;
}

ALWAYS_INLINE float lesser(float x, float y)
{
    return isnan(y) || x < y ? x : x == y ? f32_of_bits(bits_of_f32(x) | bits_of_f32(y)) : y;
}

// An expression of x, y and z for the halves of a, b and c at `shift`.
#define HALF(H, shift, expression)                                                                 \
    __extension__({                                                                                \
        float x = f32_of_##H((uint32_t)a >> (shift));                                              \
        UNUSED float y = f32_of_##H((uint32_t)b >> (shift));                                       \
        UNUSED float z = f32_of_##H((uint32_t)c >> (shift));                                       \
        H##_of_f32(expression);                                                                    \
    })
#define BOTH(H, expression) (HALF(H, 0, expression) | HALF(H, 16, expression) << 16)

// An operation's handlers, for f16, f16x2, bf16 and bf16x2.
#define OPERATION(name, flags, B, C, expression)                                                   \
    DEFINE_HANDLER(name##_f16, "", flags, u32, u32, B, C, HALF(f16, 0, expression))                \
    DEFINE_HANDLER(name##_f16x2, "", flags, u32, u32, B, C, BOTH(f16, expression))                 \
    DEFINE_HANDLER(name##_bf16, "", flags, u32, u32, B, C, HALF(bf16, 0, expression))              \
    DEFINE_HANDLER(name##_bf16x2, "", flags, u32, u32, B, C, BOTH(bf16, expression))               \
    static handler *const name##_handlers[] = {name##_f16, name##_f16x2, name##_bf16,              \
                                               name##_bf16x2};

OPERATION(add, 0, u32, none, x + y)
OPERATION(sub, 0, u32, none, x - y)
OPERATION(mul, 0, u32, none, unless_tiny(x *y, mode))
OPERATION(fma, 0, u32, u32, unless_tiny(fused(x, y, z), mode))
OPERATION(neg, COSTLY, none, none, -x)
OPERATION(abs, COSTLY, none, none, fabsf(x))
OPERATION(min, COSTLY, u32, none, lesser(x, y))
OPERATION(max, COSTLY, u32, none, -lesser(-x, -y))
OPERATION(min_xorsign, COSTLY, u32, none, with_product_sign(lesser(fabsf(x), fabsf(y)), x, y))
OPERATION(max_xorsign, COSTLY, u32, none, with_product_sign(lesser(-fabsf(x), -fabsf(y)), x, y))
OPERATION(ex2, COSTLY, none, none, exp2f(x))
OPERATION(tanh, COSTLY, none, none, tanhf(x))
// What the modifiers add.
OPERATION(flush, COSTLY, u32, none, fabsf(x) < y ? copysignf(0, x) : x)
OPERATION(saturate, COSTLY, none, none, SATURATED(x))
OPERATION(relu, COSTLY, none, none, x <= 0 ? 0 : x)
OPERATION(spread_nan, COSTLY, u32, u32, isunordered(y, z) ? NAN : x)

static const struct operation {
    const char *mnemonic;
    handler *const *handlers;
    int sources;
    const char *usual; // a modifier that changes nothing
} operations[] = {
    {"add", add_handlers, 2, "rn"},     {"sub", sub_handlers, 2, "rn"},
    {"mul", mul_handlers, 2, "rn"},     {"fma", fma_handlers, 3, "rn"},
    {"neg", neg_handlers, 1, ""},       {"abs", abs_handlers, 1, ""},
    {"min", min_handlers, 2, ""},       {"max", max_handlers, 2, ""},
    {"ex2", ex2_handlers, 1, "approx"}, {"tan", tanh_handlers, 1, "approx"},
};

value emit_flushed_half(struct decoder *d, enum type type, value source)
{
    value flushed = temporary(d, type);
    value least_normal = constant(d, TYPE_u32, type <= TYPE_f16x2 ? 0x04000400 : 0x00800080);
    EMIT(d, flush_handlers[type - TYPE_f16], 1, flushed, source, least_normal);
    return flushed;
}

void decode_half(struct decoder *d)
{
    const struct operation *operation = operations;
    while (strncmp(d->statement.opcode.start, operation->mnemonic, 3) != 0) {
        operation++;
    }
    int kind = take_one_of(d, "f16 f16x2 bf16 bf16x2");
    if (!require(d, kind >= 0)) {
        return;
    }
    enum type type = TYPE_f16 + kind;
    take(d, operation->usual);
    bool flushes = take(d, "ftz");
    value result = read_result(d, type);
    value operands[4] = {temporary(d, type)};
    for (int i = 1; i <= operation->sources; i++) {
        operands[i] = read_source(d, type);
        operands[i] = flushes ? emit_flushed_half(d, type, operands[i]) : operands[i];
    }
    int limit = take_one_of(d, "sat relu NaN");
    operands[0] = flushes || limit >= 0 ? operands[0] : result;
    handler *const *handlers = operation->handlers;
    if ((handlers == min_handlers || handlers == max_handlers) && take(d, "xorsign")) {
        require(d, take(d, "abs"));
        handlers = handlers == min_handlers ? min_xorsign_handlers : max_xorsign_handlers;
    }
    emit_list(d, handlers[kind], 1, operands, 1 + operation->sources)->mode =
        flushes && type <= TYPE_f16x2 ? LEAST_UNFLUSHED_F16 : 0;
    value raw = flushes ? emit_flushed_half(d, type, operands[0]) : operands[0];
    if (limit >= 0) {
        handler *const *limits[] = {saturate_handlers, relu_handlers, spread_nan_handlers};
        EMIT(d, limits[limit][kind], 1, result, raw, operands[1], operands[2]);
    } else if (flushes) {
        emit_named(d, "cvt.u32.u32", result, raw, 0);
    }
}

// add and sub come here by way of integer.c.
const struct row half_rows[] = {
    {"mul", .decode = decode_half}, {"fma", .decode = decode_half},  {"neg", .decode = decode_half},
    {"abs", .decode = decode_half}, {"min", .decode = decode_half},  {"max", .decode = decode_half},
    {"ex2", .decode = decode_half}, {"tanh", .decode = decode_half}, {0},
};
