// Own time is the time that some work would have taken on an idle host: what it spent running, and
// what it chose to spend asleep, but not what it spent waiting for a processor. This is only the
// arithmetic, on samples of the work's threads; stopwatch.h takes them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How often to sample. The interval before the first sample and the one after the last cannot be
// divided into own time and lost, so each counts as own for at most this long.
#define OWN_TIME_INTERVAL_NS 25000000

enum thread_state {
    THREAD_ASLEEP,
    THREAD_RUNNABLE,
    THREAD_HELD, // by the host: it waits for the disk, or has been stopped
};

struct thread_sample {
    int id;
    enum thread_state state;
    // Submitted code started it. Such threads could be made to wait for one another, so of all of
    // them only the longest wait counts.
    bool submitted;
    // Since it began.
    int64_t run_ns;
    int64_t wait_ns; // for a processor; a wait is added only once it is over
    int64_t sleeps;
};

struct sample {
    int64_t begin_ns; // the threads were read between these two times
    int64_t end_ns;
    int cpus; // that they may use
    struct thread_sample *threads;
    size_t count;
};

struct own_time {
    int64_t start_ns;
    int64_t counted_ns;
    int64_t pending_ns; // either sleep, or a wait that is not over yet
    struct sample last;
};

struct own_time own_time_start(int64_t now_ns);
// Takes the sample's threads. With `in_full`, all the time since the last sample is own.
void own_time_add(struct own_time *time, struct sample sample, bool in_full);
int64_t own_time_ns(const struct own_time *time, int64_t now_ns);
// Whether the work has had so small a share of the host, for so long, that waiting is pointless.
bool own_time_is_starved(const struct own_time *time);
void own_time_free(struct own_time *time);
