#include "judge/slots/canary.h"

#include <sys/param.h>

#define ROUND_NS_PER_PASS 200000
#define MOST_PASSES 24
// On an idle H100, 19 passes in 20 are within 3% of the median, and the host sees them 7 µs late.
// Another process's uploads slow them by 10%, and the shortest of its kernels delays them 150 µs.
#define SLOW_SHARE 1.06
#define LATE_NS 80000
#define LATE_NS_PER_PASS 30000
// The host itself is late now and then, and so is a pass beside our own next executor's start.
#define LEAST_ALARMS 4
#define ALARMED_SHARE 0.3

uint32_t canary_passes(int64_t round_ns)
{
    return (uint32_t)MIN(1 + MAX(round_ns, 0) / ROUND_NS_PER_PASS, MOST_PASSES);
}

static bool is_slow(double pass_ns, const struct canary_calm *calm)
{
    return calm->pass_ns > 0 && pass_ns > SLOW_SHARE * calm->pass_ns;
}

bool canary_is_slow(struct canary_reading reading, const struct canary_calm *calm)
{
    return is_slow((double)reading.device_ns / reading.passes, calm);
}

void canary_count(struct canary_tally *tally, struct canary_reading reading, bool slow)
{
    if (tally->passes.count == SAMPLES_MAX) {
        return;
    }
    bool late =
        reading.wall_ns - reading.device_ns > LATE_NS + (int64_t)reading.passes * LATE_NS_PER_PASS;
    samples_add(&tally->passes, reading.device_ns / reading.passes);
    tally->alarms += slow || late;
}

void canary_learn(struct canary_calm *calm, const struct canary_tally *tally, int64_t now_ms)
{
    double median_ns = samples_quantile_ns(&tally->passes, 0.5);
    if (!is_slow(median_ns, calm)) {
        *calm = (struct canary_calm){.pass_ns = MIN(calm->pass_ns ?: median_ns, median_ns)};
    } else if (!calm->slow_since_ms) {
        calm->slow_since_ms = now_ms;
    } else if (now_ms - calm->slow_since_ms >= CANARY_RELEARN_MS) {
        *calm = (struct canary_calm){.pass_ns = median_ns};
    }
}

static bool is_alarmed(const struct canary_tally *tally)
{
    return tally->alarms > ALARMED_SHARE * (double)tally->passes.count;
}

bool canary_is_disturbed(const struct canary_tally *tally)
{
    return is_alarmed(tally) && tally->alarms >= LEAST_ALARMS;
}

bool canary_is_unsure(const struct canary_tally *tally)
{
    return is_alarmed(tally) && tally->alarms < LEAST_ALARMS;
}
