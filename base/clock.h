// The two clocks: one for durations and one for dates.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define MINUTE_MS (60 * 1000LL)
#define HOUR_MS (60 * MINUTE_MS)
#define DAY_MS (24 * HOUR_MS)

int64_t clock_monotonic_ns(void);
int64_t clock_monotonic_ms(void);
// Milliseconds since 1970, UTC.
int64_t clock_unix_ms(void);

// The least of some deadlines.
int64_t clock_soonest_ms(const int64_t *deadlines_ms, size_t count);
// The timeout for poll that ends at a monotonic deadline.
int clock_timeout_ms(int64_t deadline_ms);
