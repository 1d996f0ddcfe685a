// When two times tie, on a board and in a contest's finals alike.
#pragma once

#include <stdbool.h>
#include <sys/param.h>

// The noise between two entries, as a share of the faster one's time. The ceiling keeps a kernel
// that is erratic on purpose from buying a tie.
#define NOISE_LEAST 0.005
#define NOISE_MOST 0.03

// `noise_us` is that of both together. Hold each entry against the fastest of its group, so that
// ties do not chain down a board.
static inline bool noise_hides(double faster_us, double slower_us, double noise_us)
{
    return slower_us - faster_us <=
           MIN(MAX(noise_us, NOISE_LEAST * faster_us), NOISE_MOST * faster_us);
}
