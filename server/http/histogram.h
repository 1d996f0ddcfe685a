// Durations, counted as Prometheus wants them. A zeroed struct is empty.
#pragma once

#include <stdint.h>

#include "base/buffer.h"

#define HISTOGRAM_BOUNDS 15

struct histogram {
    uint64_t counts[HISTOGRAM_BOUNDS + 1]; // the last is of those past every bound
    double sum_s;
};

void histogram_add(struct histogram *histogram, double seconds);
// The samples, without the lines that introduce them.
void histogram_write(const struct histogram *histogram, const char *name, struct buffer *text);
