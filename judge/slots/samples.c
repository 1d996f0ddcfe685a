#include "judge/slots/samples.h"

#include <math.h>

#include "base/address_space.h"
#include "base/error.h"

#define LEAST_ROUNDS 5
#define LEAST_STEADY_ROUNDS 11
#define STEADY_SHARE 0.003
#define BUDGET_MS 250

// Between the device's events and our seeing them lie the flush and two wake-ups.
#define OUTSIDE_SLACK_NS 500000
#define OUTSIDE_SHARE 0.8

void samples_add(struct samples *samples, int64_t time_ns)
{
    BUG_UNLESS(samples->count < SAMPLES_MAX);
    size_t at = samples->count++;
    for (; at > 0 && samples->times_ns[at - 1] > time_ns; at--) {
        samples->times_ns[at] = samples->times_ns[at - 1];
    }
    samples->times_ns[at] = time_ns;
}

double samples_quantile_ns(const struct samples *samples, double share)
{
    BUG_UNLESS(samples->count > 0);
    double place = share * (double)(samples->count - 1);
    double below = (double)samples->times_ns[(size_t)floor(place)];
    double above = (double)samples->times_ns[(size_t)ceil(place)];
    return below + (above - below) * (place - floor(place));
}

double samples_noise(const struct samples *samples)
{
    // The true median lies between these two order statistics 95 times in 100.
    double reach = fmin(0.98 / sqrt((double)samples->count), 0.5);
    double width =
        samples_quantile_ns(samples, 0.5 + reach) - samples_quantile_ns(samples, 0.5 - reach);
    return width / 2 / fmax(samples_quantile_ns(samples, 0.5), 1);
}

bool samples_suffice(const struct samples *samples, int64_t spent_ms)
{
    if (samples->count < LEAST_ROUNDS) {
        return false;
    }
    if (spent_ms >= BUDGET_MS || samples->count == SAMPLES_MAX) {
        return true;
    }
    return samples->count >= LEAST_STEADY_ROUNDS && 2 * samples_noise(samples) <= STEADY_SHARE;
}

bool time_is_credible(int64_t time_ns, int64_t outside_ns, double bytes,
                      struct device_physics physics)
{
    double ns_per_byte = physics.peak_bytes_per_s > 0 ? 1e9 / physics.peak_bytes_per_s : 0;
    // Written lines may still be in L2 when the clock stops.
    double floor_ns = (bytes - physics.l2_bytes) * ns_per_byte;
    double flush_ns = 2 * FLUSH_L2_MULTIPLE * physics.l2_bytes * ns_per_byte;
    double seen_ns = OUTSIDE_SHARE * (double)outside_ns - flush_ns - OUTSIDE_SLACK_NS;
    return time_ns > 0 && (double)time_ns >= fmax(floor_ns, seen_ns);
}
