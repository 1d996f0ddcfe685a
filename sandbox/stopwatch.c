#include "sandbox/stopwatch.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "sandbox/threads.h"

#define NS_PER_MS 1000000

struct sampling {
    struct sample *sample;
    bool submitted;
    bool accounted; // some thread has been counted as it took a processor
};

struct stopwatch stopwatch_start(struct process_tree first, struct process_tree second)
{
    return (struct stopwatch){{first, second}, own_time_start(clock_monotonic_ns()), false};
}

void stopwatch_free(struct stopwatch *watch)
{
    own_time_free(&watch->time);
}

// Submitted code can stop itself, or sleep where no signal wakes it.
static enum thread_state state_of(char letter, bool submitted)
{
    if (letter == 'R') {
        return THREAD_RUNNABLE;
    }
    return !submitted && (letter == 'D' || letter == 'T') ? THREAD_HELD : THREAD_ASLEEP;
}

static void sample_thread(const struct thread *thread, void *context)
{
    struct sampling *sampling = context;
    AUTO_BUFFER struct buffer status = {0};
    AUTO_BUFFER struct buffer times = {0};
    thread_read(thread, "status", &status);
    thread_read(thread, "schedstat", &times);
    if (!status.bytes || !times.bytes) {
        return;
    }
    struct thread_sample one = {
        .id = (int)strtol(thread->id, NULL, 10),
        .state = state_of(*thread_status_field(&status, "State"), sampling->submitted),
        .sleeps = strtoll(thread_status_field(&status, "voluntary_ctxt_switches"), NULL, 10),
    };
    // It cannot start a process.
    one.submitted =
        sampling->submitted && one.id != strtol(thread_status_field(&status, "Tgid"), NULL, 10);
    char *rest = times.data;
    one.run_ns = strtoll(rest, &rest, 10);
    one.wait_ns = strtoll(rest, &rest, 10);
    sampling->accounted |= strtoll(rest, NULL, 10) > 0;
    struct sample *sample = sampling->sample;
    sample->threads = memory_resize(sample->threads, sample->count + 1, sizeof one);
    sample->threads[sample->count++] = one;
}

// A kernel that keeps no account of waits gives no threads, and own time is then wall time.
static void sample_tree(struct process_tree tree, struct sample *sample)
{
    struct sampling sampling = {sample, tree.submitted, false};
    size_t count = sample->count;
    threads_visit(tree.root, sample_thread, &sampling);
    sample->count = sampling.accounted ? sample->count : count;
}

int64_t stopwatch_read_waits_ns(struct process_tree tree)
{
    struct sample sample = {0};
    AUTO_CLOSE int self = open("/proc/self", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    AUTO_FREE char *id = string_format("%d", gettid());
    sample_thread(&(struct thread){self, id}, &(struct sampling){.sample = &sample});
    sample_tree(tree, &sample);
    int64_t wait_ns = 0;
    for (size_t i = 0; i < sample.count; i++) {
        wait_ns += sample.threads[i].wait_ns;
    }
    free(sample.threads);
    return wait_ns;
}

int64_t stopwatch_due_ms(const struct stopwatch *watch)
{
    return (watch->time.last.end_ns + OWN_TIME_INTERVAL_NS) / NS_PER_MS;
}

bool stopwatch_update(struct stopwatch *watch, struct error *err)
{
    if (clock_monotonic_ms() < stopwatch_due_ms(watch)) {
        return true;
    }
    cpu_set_t cpus;
    struct sample sample = {.begin_ns = clock_monotonic_ns(),
                            .cpus = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus)
                                                                                  : 1};
    for (size_t i = 0; i < STOPWATCH_MOST_TREES && watch->trees[i].root; i++) {
        sample_tree(watch->trees[i], &sample);
    }
    sample.end_ns = clock_monotonic_ns();
    own_time_add(&watch->time, sample, watch->in_full);
    return !own_time_is_starved(&watch->time) ||
           error_set(err, ERROR_BUSY, "the host is too busy: %.1f s of work took %.0f s",
                     (double)watch->time.counted_ns / 1e9,
                     (double)(sample.end_ns - watch->time.start_ns) / 1e9);
}

int64_t stopwatch_ms(const struct stopwatch *watch)
{
    return own_time_ns(&watch->time, clock_monotonic_ns()) / NS_PER_MS;
}

bool stopwatch_await(struct stopwatch *watch, int fd, int64_t limit_ms, bool *readable,
                     struct error *err)
{
    for (*readable = false; !*readable && stopwatch_ms(watch) < limit_ms;) {
        struct pollfd awaited = {fd, POLLIN, 0};
        *readable = poll(&awaited, 1, clock_timeout_ms(stopwatch_due_ms(watch))) > 0;
        if (!*readable && !stopwatch_update(watch, err)) {
            return false;
        }
    }
    return true;
}
