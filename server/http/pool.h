// Threads that work for the event loop, which alone calls these functions. Tasks start in the order
// of their arrival.
#pragma once

#include <stddef.h>
#include <sys/queue.h>

#include "base/error.h"

struct pool;

struct pool_task {
    void (*perform)(struct pool_task *task); // on one of the threads
    void (*on_done)(struct pool_task *task); // on the event loop
    STAILQ_ENTRY(pool_task) neighbours;
};

MUST_USE bool pool_start(size_t thread_count, struct pool **pool, struct error *err);
// Waits for the tasks that are being performed, and drops the rest. It calls no on_done.
void pool_stop(struct pool **pool);
// The task is the pool's until its on_done.
void pool_add(struct pool *pool, struct pool_task *task);
// How many tasks have yet to reach their on_done.
size_t pool_task_count(const struct pool *pool);
// When this is readable, pool_collect calls on_done for the finished tasks.
int pool_fd(const struct pool *pool);
void pool_collect(struct pool *pool);
