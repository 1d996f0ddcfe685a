// A graceful stop. The first request gives running jobs a time to end; a second one ends that time.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct stop {
    int fd; // a signalfd, or anything else from which each read is one request
    int64_t limit_ms;
    int64_t deadline_ms; // monotonic; 0 until the first request
};

// Call when `fd` is readable.
void stop_hear(struct stop *stop);
bool stop_is_asked(const struct stop *stop);
bool stop_is_due(const struct stop *stop, bool jobs_run);
// INT64_MAX until it is asked.
int64_t stop_deadline_ms(const struct stop *stop);
