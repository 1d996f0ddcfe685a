// Each interval between two samples has three parts. The threads ran, which is own time. They
// waited for a processor, which is not. For the rest nobody wanted one, and that is own time too.
// Processor time counts whatever the waits were, so work cannot hide behind a load of its own
// making.
#include "sandbox/own_time.h"

#include <stdlib.h>
#include <sys/param.h>

// Starved is slowed this many times, and by this much more.
#define STARVED_FACTOR 40
#define STARVED_NS 120000000000
// A longer gap between samples means that the sampler stood still as well, as in a paused machine.
#define LONGEST_SLEEP_NS 1000000000

struct interval {
    int64_t length_ns;
    int64_t run_ns;
    int64_t wait_ns;
    int64_t submitted_wait_ns;
    int active;    // threads that wanted a processor
    size_t lasted; // threads that are in both samples
    bool runnable; // some thread is, at its end
};

struct own_time own_time_start(int64_t now_ns)
{
    return (struct own_time){.start_ns = now_ns, .last.end_ns = now_ns};
}

static const struct thread_sample *find_thread(const struct sample *sample, int id)
{
    for (size_t i = 0; i < sample->count; i++) {
        if (sample->threads[i].id == id) {
            return &sample->threads[i];
        }
    }
    return NULL;
}

static void add_thread(struct interval *interval, const struct thread_sample *before,
                       const struct thread_sample *now)
{
    int64_t run_ns = now->run_ns - before->run_ns;
    int64_t wait_ns = now->wait_ns - before->wait_ns;
    // This finds what the kernel has not counted: a wait that goes on, or time that a hypervisor
    // took. Run times lag by a tick, so a small shortfall proves nothing.
    bool never_slept = before->state == THREAD_RUNNABLE && now->state == THREAD_RUNNABLE &&
                       before->sleeps == now->sleeps;
    if (now->state == THREAD_HELD || (never_slept && run_ns < interval->length_ns / 2)) {
        wait_ns = MAX(wait_ns, interval->length_ns - run_ns);
    }
    if (now->submitted) {
        interval->submitted_wait_ns = MAX(interval->submitted_wait_ns, wait_ns);
    } else {
        interval->wait_ns += wait_ns;
    }
    interval->run_ns += run_ns;
    interval->active += run_ns > 0 || now->state == THREAD_RUNNABLE;
    interval->runnable |= now->state != THREAD_ASLEEP;
}

static struct interval compare(const struct sample *before, const struct sample *now)
{
    static const struct thread_sample unborn;
    struct interval interval = {.length_ns = now->begin_ns - before->end_ns};
    for (size_t i = 0; i < now->count; i++) {
        const struct thread_sample *earlier = find_thread(before, now->threads[i].id);
        add_thread(&interval, earlier ?: &unborn, &now->threads[i]);
        interval.lasted += earlier != NULL;
    }
    return interval;
}

static void count_interval(struct own_time *time, const struct sample *sample)
{
    struct interval interval = compare(&time->last, sample);
    int64_t busy_ns = interval.run_ns / MAX(MIN(interval.active, sample->cpus), 1);
    int64_t rest_ns = interval.length_ns - busy_ns - interval.wait_ns - interval.submitted_wait_ns;
    int64_t asleep_ns = MAX(time->pending_ns + MIN(rest_ns, LONGEST_SLEEP_NS), 0);
    // A thread that has ended took its waits with it.
    if (interval.lasted < time->last.count) {
        asleep_ns = MIN(asleep_ns, 2 * (int64_t)OWN_TIME_INTERVAL_NS);
    }
    // A wait that goes on began in this interval, unless it has filled it.
    time->pending_ns = !interval.runnable ? 0
                       : rest_ns > 0      ? MIN(asleep_ns, interval.length_ns)
                                          : asleep_ns;
    time->counted_ns += busy_ns + asleep_ns - time->pending_ns;
}

void own_time_add(struct own_time *time, struct sample sample, bool in_full)
{
    if (in_full) {
        time->counted_ns += sample.end_ns - time->last.end_ns;
    } else if (time->last.cpus) {
        count_interval(time, &sample);
    } else {
        time->counted_ns = own_time_ns(time, sample.end_ns);
    }
    free(time->last.threads);
    time->last = sample;
}

int64_t own_time_ns(const struct own_time *time, int64_t now_ns)
{
    return MIN(time->counted_ns + MIN(now_ns - time->last.end_ns, OWN_TIME_INTERVAL_NS),
               now_ns - time->start_ns);
}

bool own_time_is_starved(const struct own_time *time)
{
    return time->last.end_ns - time->start_ns > STARVED_NS + STARVED_FACTOR * time->counted_ns;
}

void own_time_free(struct own_time *time)
{
    free(time->last.threads);
    time->last = (struct sample){0};
}
