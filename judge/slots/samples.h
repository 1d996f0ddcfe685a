// The times of one case's rounds, and the rules for when there are enough and which to believe.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SAMPLES_MAX 301

struct samples {
    int64_t times_ns[SAMPLES_MAX]; // sorted
    size_t count;
};

void samples_add(struct samples *samples, int64_t time_ns);
// `share` is from 0 to 1. There must be a sample.
double samples_quantile_ns(const struct samples *samples, double share);
// Half the width of the median's 95% interval, as a share of it.
double samples_noise(const struct samples *samples);
// At least five rounds, and then a steady median or a spent budget.
bool samples_suffice(const struct samples *samples, int64_t spent_ms);

struct device_physics {
    double peak_bytes_per_s;
    double l2_bytes;
};

// Device code shares the executor's context, and could tamper with its clock. So a time must be
// near what the judge saw from outside, and no less than moving the problem's bytes takes.
bool time_is_credible(int64_t time_ns, int64_t outside_ns, double bytes,
                      struct device_physics physics);
