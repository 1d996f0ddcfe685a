#include "base/clock.h"

#include <limits.h>
#include <sys/param.h>
#include <time.h>

static int64_t read_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t clock_monotonic_ns(void)
{
    return read_ns(CLOCK_MONOTONIC);
}

int64_t clock_monotonic_ms(void)
{
    return clock_monotonic_ns() / 1000000;
}

int64_t clock_unix_ms(void)
{
    return read_ns(CLOCK_REALTIME) / 1000000;
}

int64_t clock_soonest_ms(const int64_t *deadlines_ms, size_t count)
{
    int64_t soonest_ms = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        soonest_ms = MIN(soonest_ms, deadlines_ms[i]);
    }
    return soonest_ms;
}

int clock_timeout_ms(int64_t deadline_ms)
{
    int64_t left_ms = deadline_ms - clock_monotonic_ms();
    return left_ms > 0 ? (int)MIN(left_ms, INT_MAX) : 0;
}
