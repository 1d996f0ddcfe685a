#include "fleet/stop.h"

#include <inttypes.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"

void stop_hear(struct stop *stop)
{
    struct signalfd_siginfo request;
    bool can_wait = read(stop->fd, &request, sizeof request) > 0 && !stop_is_asked(stop);
    stop->deadline_ms = clock_monotonic_ms() + (can_wait ? stop->limit_ms : 0);
    if (can_wait) {
        log_info("stopping: running jobs have %" PRId64 " s to end, or until a second signal",
                 stop->limit_ms / 1000);
    }
}

bool stop_is_asked(const struct stop *stop)
{
    return stop->deadline_ms != 0;
}

bool stop_is_due(const struct stop *stop, bool jobs_run)
{
    return stop_is_asked(stop) && (!jobs_run || clock_monotonic_ms() >= stop->deadline_ms);
}

int64_t stop_deadline_ms(const struct stop *stop)
{
    return stop_is_asked(stop) ? stop->deadline_ms : INT64_MAX;
}
