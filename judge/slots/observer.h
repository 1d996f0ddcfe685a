// How the caller of a job follows it, and cancels it.
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>

// The functions may be NULL.
struct job_observer {
    void (*progress)(void *context, const char *stage, int done, int total);
    void (*output)(void *context, const char *text, size_t bytes); // of JOB_PLAY, as it comes
    void *context;
    int cancel_fd; // the job is cancelled once this is readable; -1 for none
    // Called at least once a second during a long wait that is known to end, such as a compile.
    void (*waiting)(void *context);
};

static inline bool observer_is_cancelled(const struct job_observer *observer)
{
    return poll(&(struct pollfd){observer->cancel_fd, POLLIN, 0}, 1, 0) > 0;
}

// Takes NULL.
static inline void observer_tell_waiting(const struct job_observer *observer)
{
    if (observer && observer->waiting) {
        observer->waiting(observer->context);
    }
}
