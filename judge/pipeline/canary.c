#include "judge/pipeline/canary.h"

#include <sys/param.h>

#define ROUND_NS_PER_PASS 200000
#define MOST_PASSES 24
// On an idle H100 a pass varies by 2%, and the host sees it 8 µs late. Another process's uploads
// slow it by 11%, and the shortest of its kernels delays it by 150 µs.
#define SLOW_SHARE 1.07
#define LATE_NS 80000
#define LATE_NS_PER_PASS 30000
// The host itself is late now and then, and so is a pass beside our own next executor's start.
#define LEAST_ALARMS 3
#define ALARMED_SHARE 0.3

uint32_t canary_passes(int64_t round_ns)
{
    return (uint32_t)MIN(1 + MAX(round_ns, 0) / ROUND_NS_PER_PASS, MOST_PASSES);
}

void canary_count(struct canary_tally *tally, struct canary_reading reading, int64_t *calm_ns)
{
    int64_t pass_ns = reading.device_ns / reading.passes;
    *calm_ns = *calm_ns ? MIN(*calm_ns, pass_ns) : pass_ns;
    bool slow = (double)pass_ns > SLOW_SHARE * (double)*calm_ns;
    bool late =
        reading.wall_ns - reading.device_ns > LATE_NS + (int64_t)reading.passes * LATE_NS_PER_PASS;
    tally->readings++;
    tally->alarms += slow || late;
}

bool canary_is_disturbed(struct canary_tally tally)
{
    return tally.alarms >= LEAST_ALARMS && tally.alarms > ALARMED_SHARE * tally.readings;
}
