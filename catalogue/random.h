// Random numbers for a round's parameters and formulas.
#pragma once

#include <stdint.h>

// SplitMix64, as a number in [0, 1).
static inline double random_next_share(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}
