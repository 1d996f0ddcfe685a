#include "server/site/writer.h"

#include "base/clock.h"
#include "base/log.h"
#include "db/long_writes.h"
#include "server/site/site.h"

// The commit, and the rest of the turn, come on top.
#define STEP_NS 8000000
#define RETRY_MS 5000

void writer_wake(struct writer *writer)
{
    writer->due_ms = 0;
}

void writer_await(struct site *site, struct write_waiter *waiter)
{
    if (!long_writes_latest(site->db, &waiter->id, &(struct error){0})) {
        waiter->id = INT64_MAX;
    }
    LIST_INSERT_HEAD(&site->writer.waiters, waiter, neighbours);
    writer_wake(&site->writer);
}

void writer_turn(struct site *site)
{
    struct writer *writer = &site->writer;
    if (clock_monotonic_ms() < writer->due_ms) {
        return;
    }
    struct error err = {0};
    int64_t unfinished_id = 0;
    bool ok = long_writes_step(site->db, clock_monotonic_ns() + STEP_NS, &unfinished_id, &err);
    if (!ok) {
        log_error("cannot store the reruns or final drafts of an event: %s", err.message);
        error_prefix(&err, "the change is recorded, and the site will try again to finish it");
        writer->due_ms = clock_monotonic_ms() + RETRY_MS;
    } else {
        writer->due_ms = unfinished_id ? 0 : INT64_MAX;
    }
    if (writer->due_ms) {
        dispatch_queue_changed(&site->dispatch);
    }
    for (struct write_waiter *waiter = LIST_FIRST(&writer->waiters), *next = NULL; waiter;
         waiter = next) {
        next = LIST_NEXT(waiter, neighbours);
        if (writer->due_ms || waiter->id < unfinished_id) {
            LIST_REMOVE(waiter, neighbours);
            waiter->on_done(waiter->context, ok ? NULL : &err);
        }
    }
}

void writer_stop(struct writer *writer)
{
    for (struct write_waiter *waiter = LIST_FIRST(&writer->waiters), *next = NULL; waiter;
         waiter = next) {
        next = LIST_NEXT(waiter, neighbours);
        waiter->drop(waiter->context);
    }
    LIST_INIT(&writer->waiters);
}
