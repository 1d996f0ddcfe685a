#include "emulator/instructions/minifloat.h"

static const struct format {
    int exponent_bits;
    int fraction_bits;
    uint32_t largest; // the bits of the largest finite number
} formats[TYPE_COUNT] = {
    [TYPE_f16] = {5, 10, 0x7BFF}, [TYPE_bf16] = {8, 7, 0x7F7F}, [TYPE_tf32] = {8, 10, 0x3FBFF},
    [TYPE_e4m3] = {4, 3, 0x7E},   [TYPE_e5m2] = {5, 2, 0x7B},
};

enum type minifloat_element(enum type type)
{
    static const enum type of_pair[TYPE_COUNT] = {[TYPE_f16x2] = TYPE_f16,
                                                  [TYPE_bf16x2] = TYPE_bf16,
                                                  [TYPE_e4m3x2] = TYPE_e4m3,
                                                  [TYPE_e5m2x2] = TYPE_e5m2};
    return formats[type].largest ? type : of_pair[type];
}

static double two_to_the(int exponent)
{
    return f64_of_bits((uint64_t)(exponent + 1023) << 52);
}

float minifloat_widen(enum type format, uint32_t bits)
{
    const struct format *f = &formats[format];
    uint32_t sign = 1U << (f->exponent_bits + f->fraction_bits);
    uint32_t magnitude = bits & (sign - 1);
    int field = MOST((int)(magnitude >> f->fraction_bits), 1);
    int bias = (1 << (f->exponent_bits - 1)) - 1;
    float x = NAN;
    if (magnitude <= f->largest) {
        uint32_t significand = magnitude - ((field - 1U) << f->fraction_bits);
        x = (float)(significand * two_to_the(field - bias - f->fraction_bits));
    } else if (magnitude == f->largest + 1 && format != TYPE_e4m3) {
        x = INFINITY;
    }
    return bits & sign ? -x : x;
}

uint32_t minifloat_narrow(enum type format, double x, enum rounding rounding, bool finite)
{
    const struct format *f = &formats[format];
    uint32_t sign = 1U << (f->exponent_bits + f->fraction_bits);
    if (isnan(x)) {
        return sign - 1;
    }
    bool negative = signbit(x);
    bool outwards = rounding == (negative ? ROUND_DOWN : ROUND_UP);
    bool nearest = rounding == ROUND_NEAREST;
    int least_exponent = 2 - (1 << (f->exponent_bits - 1));
    double magnitude = LEAST(fabs(x), 0x1p200);
    int exponent = MOST((int)(bits_of_f64(magnitude) >> 52) - 1023, least_exponent);
    double scaled = magnitude * two_to_the(f->fraction_bits - exponent);
    uint32_t whole = (uint32_t)scaled;
    double rest = scaled - whole;
    if (nearest) {
        whole += rest > 0.5 || (rest == 0.5 && whole % 2);
    } else {
        whole += outwards && rest > 0;
    }
    uint32_t bits = ((uint32_t)(exponent - least_exponent) << f->fraction_bits) + whole;
    if (bits > f->largest) {
        bits = f->largest + (!finite && (nearest || outwards || isinf(x)));
    }
    return bits | (negative ? sign : 0);
}
