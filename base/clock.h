// The two clocks: one for durations and one for dates.
#pragma once

#include <stdint.h>

int64_t clock_monotonic_ns(void);
int64_t clock_monotonic_ms(void);
// Milliseconds since 1970, UTC.
int64_t clock_unix_ms(void);
