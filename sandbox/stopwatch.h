// Measures the own time (see own_time.h) of some processes and their descendants. Every limit on
// time that can decide a verdict is kept by one of these, so that a busy host decides none.
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "sandbox/own_time.h"

#define STOPWATCH_MOST_TREES 2

struct process_tree {
    pid_t root;     // 0 for none
    bool submitted; // submitted host code runs in it
};

struct stopwatch {
    struct process_tree trees[STOPWATCH_MOST_TREES];
    struct own_time time;
    // Set while the work goes on whether or not it has a processor, as a kernel on a GPU does.
    bool in_full;
};

// Costs nothing until its first update is due, so it can be used for the shortest work.
struct stopwatch stopwatch_start(struct process_tree first, struct process_tree second);
void stopwatch_free(struct stopwatch *watch);
#define AUTO_STOPWATCH CLEANUP(stopwatch_free)

// The monotonic time at which the next update is due.
int64_t stopwatch_due_ms(const struct stopwatch *watch);
// Samples the threads, if that is due. Fails with ERROR_BUSY once they are starved.
MUST_USE bool stopwatch_update(struct stopwatch *watch, struct error *err);
int64_t stopwatch_ms(const struct stopwatch *watch);

// How long the calling thread and the tree's have waited for a processor, added up.
int64_t stopwatch_read_waits_ns(struct process_tree tree);

// Waits until `fd` is readable, or the stopwatch reads `limit_ms`. Fails as an update does.
MUST_USE bool stopwatch_await(struct stopwatch *watch, int fd, int64_t limit_ms, bool *readable,
                              struct error *err);
