// Arithmetic in f32 and f64. An .approx instruction is computed to within about an ulp, which is
// inside the error that PTX allows it.
#include "emulator/instructions/lanes.h"

// The lesser or greater, where a NaN loses and -0 is less than +0.
#define EXTREME(T, beats, merge)                                                                   \
    canonical_##T(isnan(b) || a beats b ? a                                                        \
                  : a == b              ? T##_of_bits(bits_of_##T(a) merge bits_of_##T(b))         \
                                        : b)
#define min_of(x, y) (isnan(y) || (x) < (y) ? (x) : (y))
#define max_of(x, y) (isnan(y) || (x) > (y) ? (x) : (y))
#define UNLESS_NAN(x) (isunordered(a, b) ? canonical_f32(NAN) : (x))

// 2 to the power of x, by a polynomial in double precision: libm's would not vectorise.
ALWAYS_INLINE float power_of_two(float x)
{
    const double shifter = 0x1.8p52;
    double limited = x > -200 ? LEAST(x, 200) : -200;
    double shifted = limited + shifter;
    double t = (limited - (shifted - shifter)) * M_LN2;
    double tail = 1.0 / 120 + t * (1.0 / 720 + t * (1.0 / 5040 + t * (1.0 / 40320)));
    double sum = 1 + t * (1 + t * (1.0 / 2 + t * (1.0 / 6 + t * (1.0 / 24 + t * tail))));
    float result = (float)(sum * f64_of_bits((bits_of_f64(shifted) + 1023) << 52));
    return isnan(x) ? canonical_f32(x) : result;
}

// div.approx is a * (1 / b), and that reciprocal is flushed.
ALWAYS_INLINE float approximate_quotient(float a, float b)
{
    return fabsf(b) > 0x1p126F ? a * copysignf(0, b) : a / b;
}

// The f64 approximations see, and yield, only the upper 32 bits.
ALWAYS_INLINE double upper_half(double x)
{
    uint64_t bits = bits_of_f64(x);
    uint64_t kept = bits & 0x7FF0000000000000 ? 0xFFFFFFFF00000000 : 0x8000000000000000;
    return f64_of_bits(isnan(x) ? 0x7FFFFFFF00000000 : bits & kept);
}

// F is the suffix of libm's functions; `flags` and `sat` are what only f32 may have.
#define TYPE_ROWS(ROW, T, F, flags, sat)                                                           \
    ROW(add_##T, "add." #T, (flags) | (sat) | MAY_ROUND, T, T, T, none, canonical_##T(a + b))      \
    ROW(sub_##T, "sub." #T, (flags) | (sat) | MAY_ROUND, T, T, T, none, canonical_##T(a - b))      \
    ROW(mul_##T, "mul." #T, (flags) | (sat) | MAY_ROUND, T, T, T, none, canonical_##T((a * b)))    \
    ROW(fma_##T, "fma." #T, (flags) | (sat) | MAY_ROUND, T, T, T, T,                               \
        canonical_##T(fma##F(a, b, c)))                                                            \
    ROW(mad_##T, "mad." #T, (flags) | (sat) | MAY_ROUND, T, T, T, T,                               \
        canonical_##T(fma##F(a, b, c)))                                                            \
    ROW(div_##T, "div." #T, (flags) | MAY_ROUND, T, T, T, none, canonical_##T(a / b))              \
    ROW(rcp_##T, "rcp." #T, (flags) | MAY_ROUND, T, T, none, none, canonical_##T(1 / a))           \
    ROW(sqrt_##T, "sqrt." #T, (flags) | MAY_ROUND, T, T, none, none, canonical_##T(sqrt##F(a)))    \
    ROW(rsqrt_##T, "rsqrt.approx." #T, flags, T, T, none, none, canonical_##T(1 / sqrt(a)))        \
    ROW(abs_##T, "abs." #T, flags, T, T, none, none, canonical_##T(fabs##F(a)))                    \
    ROW(neg_##T, "neg." #T, flags, T, T, none, none, canonical_##T(-a))                            \
    ROW(min_##T, "min." #T, flags, T, T, T, none, EXTREME(T, <, |))                                \
    ROW(max_##T, "max." #T, flags, T, T, T, none, EXTREME(T, >, &))                                \
    ROW(copysign_##T, "copysign." #T, 0, T, T, T, none, copysign##F(b, a))

#define APPROXIMATE_ROW(ROW, name, flags, expression)                                              \
    ROW(name##_approx, #name ".approx.f32", flags, f32, f32, none, none, canonical_f32(expression))

// The extreme of the magnitudes, with the sign of the product.
#define XORSIGN(extreme) with_product_sign(extreme(fabsf(a), fabsf(b)), a, b)
#define XORSIGN_ROWS(ROW, name)                                                                    \
    ROW(name##_xorsign, #name ".xorsign.abs.f32", MAY_FLUSH | COSTLY, f32, f32, f32, none,         \
        canonical_f32(XORSIGN(name##_of)))                                                         \
    ROW(name##_xorsign_nan, #name ".NaN.xorsign.abs.f32", MAY_FLUSH | COSTLY, f32, f32, f32, none, \
        UNLESS_NAN(XORSIGN(name##_of)))

#define ROWS(ROW)                                                                                  \
    TYPE_ROWS(ROW, f32, f, MAY_FLUSH, MAY_SATURATE)                                                \
    TYPE_ROWS(ROW, f64, , 0, 0)                                                                    \
    APPROXIMATE_ROW(ROW, rcp, MAY_FLUSH, 1 / a)                                                    \
    APPROXIMATE_ROW(ROW, sqrt, MAY_FLUSH, sqrtf(a))                                                \
    APPROXIMATE_ROW(ROW, ex2, MAY_FLUSH, power_of_two(a))                                          \
    APPROXIMATE_ROW(ROW, lg2, MAY_FLUSH | COSTLY, log2f(a))                                        \
    APPROXIMATE_ROW(ROW, sin, MAY_FLUSH | COSTLY, sinf(flushed_f32(a)))                            \
    APPROXIMATE_ROW(ROW, cos, MAY_FLUSH | COSTLY, cosf(a))                                         \
    APPROXIMATE_ROW(ROW, tanh, COSTLY, tanhf(a))                                                   \
    ROW(div_full, "div.full.f32", MAY_FLUSH, f32, f32, f32, none, canonical_f32(a / b))            \
    ROW(div_approx, "div.approx.f32", MAY_FLUSH, f32, f32, f32, none,                              \
        canonical_f32(approximate_quotient(a, b)))                                                 \
    ROW(min_nan, "min.NaN.f32", MAY_FLUSH, f32, f32, f32, none, UNLESS_NAN(EXTREME(f32, <, |)))    \
    ROW(max_nan, "max.NaN.f32", MAY_FLUSH, f32, f32, f32, none, UNLESS_NAN(EXTREME(f32, >, &)))    \
    XORSIGN_ROWS(ROW, min)                                                                         \
    XORSIGN_ROWS(ROW, max)                                                                         \
    ROW(rcp_upper, "rcp.approx.ftz.f64", 0, f64, f64, none, none, upper_half(1 / upper_half(a)))   \
    ROW(rsqrt_upper, "rsqrt.approx.ftz.f64", 0, f64, f64, none, none,                              \
        upper_half(1 / sqrt(upper_half(a))))

ROWS(DEFINE_HANDLER)
UNARY_HANDLER(flush, 0, f32, f32, flushed_f32(a))
UNARY_HANDLER(saturate, 0, f32, f32, SATURATED(a))

// The host's floating-point control register. <fenv.h> cannot flush subnormals.
#if defined(__x86_64__)
#define control_get __builtin_ia32_stmxcsr
#define control_set __builtin_ia32_ldmxcsr
#define CONTROL_FLUSH 0x8040
static const uint32_t control_rounding[] = {0, 3 << 13, 1 << 13, 2 << 13};
#else
#define control_get __builtin_aarch64_get_fpcr
#define control_set __builtin_aarch64_set_fpcr
#define CONTROL_FLUSH (1 << 24)
static const uint32_t control_rounding[] = {0, 3 << 22, 2 << 22, 1 << 22};
#endif

HANDLER(run_controlled)
{
    uint32_t usual = control_get();
    control_set(usual | in->mode);
    in->inner(warp, in, mask);
    control_set(usual);
}

void instruction_round(struct instruction *in, enum rounding rounding, bool flushes)
{
    in->inner = in->run;
    in->run = run_controlled;
    in->mode = control_rounding[rounding] | (flushes ? CONTROL_FLUSH : 0);
}

value emit_flushed(struct decoder *d, value source)
{
    if (source & OPERAND_CONSTANT) {
        float number = 0;
        memcpy(&number, d->constants.data + source - OPERAND_CONSTANT, sizeof number);
        return constant(d, TYPE_f32, bits_of_f32(flushed_f32(number)));
    }
    value flushed = temporary(d, TYPE_f32);
    EMIT(d, flush, 1, flushed, source);
    return flushed;
}

void emit_finish(struct decoder *d, value result, bool flushes, bool saturates)
{
    if (flushes) {
        EMIT(d, flush, 1, result, result);
    }
    if (saturates) {
        EMIT(d, saturate, 1, result, result);
    }
}

const struct row float_rows[] = {ROWS(LIST_ROW){0}};
