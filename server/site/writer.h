// Gives db/long_writes.h a step in each turn of the event loop, and tells those who wait for it.
#pragma once

#include <stdint.h>
#include <sys/queue.h>

#include "base/error.h"

struct site;

struct write_waiter {
    void *context;
    // `failure` is NULL where the writes are finished. Otherwise they are tried again later.
    void (*on_done)(void *context, const struct error *failure);
    void (*drop)(void *context); // in place of on_done, when the site stops

    // The writer's own.
    int64_t id;
    LIST_ENTRY(write_waiter) neighbours;
};

// Starts zeroed, and then looks for what an earlier run left unfinished.
struct writer {
    int64_t due_ms; // monotonic: the time of its next step
    LIST_HEAD(, write_waiter) waiters;
};

// Call it, or writer_await, after recording a long write.
void writer_wake(struct writer *writer);
// For all the long writes that have been recorded so far. It calls none of the waiter's functions.
void writer_await(struct site *site, struct write_waiter *waiter);
// Cheap to call often.
void writer_turn(struct site *site);
void writer_stop(struct writer *writer);
