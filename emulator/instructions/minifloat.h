// The floating-point formats that the host lacks: f16, bf16, tf32 and the two of 8 bits.
#pragma once

#include "emulator/instructions/lanes.h"

// The format of one element of `type`; TYPE_none if it is no such type.
enum type minifloat_element(enum type type);
// Exact. A tf32 is given, and returned, as its upper 19 bits.
float minifloat_widen(enum type format, uint32_t bits);
// Rounds once. With `finite`, what is too large becomes the largest number instead of infinity.
uint32_t minifloat_narrow(enum type format, double x, enum rounding rounding, bool finite);

// The commonest conversions, in a form that vectorises.
ALWAYS_INLINE float f32_of_f16(uint32_t half)
{
    uint32_t magnitude = (half & 0x7FFF) << 13;
    uint32_t subnormal = bits_of_f32(f32_of_bits(magnitude + 0x38800000) - 0x1p-14F);
    uint32_t bits = magnitude >= 0x0F800000  ? magnitude | 0x7F800000
                    : magnitude < 0x00800000 ? subnormal
                                             : magnitude + 0x38000000;
    return f32_of_bits(bits | (half & 0x8000) << 16);
}

ALWAYS_INLINE uint32_t f16_of_f32(float x)
{
    uint32_t magnitude = bits_of_f32(x) & 0x7FFFFFFF;
    // Adding a half leaves a subnormal's bits, rounded, at the bottom of the sum.
    uint32_t subnormal = bits_of_f32(f32_of_bits(magnitude) + 0.5F) - 0x3F000000;
    uint32_t normal = (magnitude - 0x38000000 + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    uint32_t half = magnitude < 0x38800000 ? subnormal : LEAST(normal, 0x7C00);
    return magnitude > 0x7F800000 ? 0x7FFF : half | (bits_of_f32(x) >> 16 & 0x8000);
}

ALWAYS_INLINE float f32_of_bf16(uint32_t half)
{
    return f32_of_bits(half << 16);
}

ALWAYS_INLINE uint32_t bf16_of_f32(float x)
{
    uint32_t bits = bits_of_f32(x);
    return isnan(x) ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}
