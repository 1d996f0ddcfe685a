#include "server/http/pool.h"

#include <pthread.h>
#include <string.h>
#include <sys/eventfd.h>

#include "base/file.h"
#include "base/memory.h"

STAILQ_HEAD(task_list, pool_task);

struct pool {
    int done_fd;
    size_t task_count; // the event loop's own

    pthread_mutex_t lock; // guards these four
    pthread_cond_t changed;
    struct task_list waiting;
    struct task_list done;
    bool stopping;

    size_t thread_count;
    pthread_t threads[];
};

static void *work(void *context)
{
    struct pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        struct pool_task *task = STAILQ_FIRST(&pool->waiting);
        if (!task) {
            pthread_cond_wait(&pool->changed, &pool->lock);
            continue;
        }
        STAILQ_REMOVE_HEAD(&pool->waiting, neighbours);
        pthread_mutex_unlock(&pool->lock);
        task->perform(task);
        pthread_mutex_lock(&pool->lock);
        STAILQ_INSERT_TAIL(&pool->done, task, neighbours);
        eventfd_write(pool->done_fd, 1);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

bool pool_start(size_t thread_count, struct pool **pool, struct error *err)
{
    CLEANUP(pool_stop)
    struct pool *started = memory_new(1, sizeof *started + thread_count * sizeof(pthread_t));
    *started = (struct pool){.done_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .changed = PTHREAD_COND_INITIALIZER,
                             .waiting = STAILQ_HEAD_INITIALIZER(started->waiting),
                             .done = STAILQ_HEAD_INITIALIZER(started->done)};
    if (started->done_fd < 0) {
        return error_errno(err, "cannot make an eventfd");
    }
    for (; started->thread_count < thread_count; started->thread_count++) {
        int failure = pthread_create(&started->threads[started->thread_count], NULL, work, started);
        if (failure) {
            return error_set(err, ERROR_SYSTEM, "cannot start a thread: %s", strerror(failure));
        }
    }
    *pool = TAKE(started);
    return true;
}

void pool_stop(struct pool **pool)
{
    AUTO_FREE struct pool *stopped = TAKE(*pool);
    if (!stopped) {
        return;
    }
    pthread_mutex_lock(&stopped->lock);
    stopped->stopping = true;
    pthread_cond_broadcast(&stopped->changed);
    pthread_mutex_unlock(&stopped->lock);
    for (size_t i = 0; i < stopped->thread_count; i++) {
        pthread_join(stopped->threads[i], NULL);
    }
    fd_close(&stopped->done_fd);
}

void pool_add(struct pool *pool, struct pool_task *task)
{
    pool->task_count++;
    pthread_mutex_lock(&pool->lock);
    STAILQ_INSERT_TAIL(&pool->waiting, task, neighbours);
    pthread_cond_signal(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

size_t pool_task_count(const struct pool *pool)
{
    return pool->task_count;
}

int pool_fd(const struct pool *pool)
{
    return pool->done_fd;
}

void pool_collect(struct pool *pool)
{
    eventfd_t ignored = 0;
    eventfd_read(pool->done_fd, &ignored);
    struct task_list done = STAILQ_HEAD_INITIALIZER(done);
    pthread_mutex_lock(&pool->lock);
    STAILQ_CONCAT(&done, &pool->done);
    pthread_mutex_unlock(&pool->lock);
    for (struct pool_task *task = STAILQ_FIRST(&done), *next = NULL; task; task = next) {
        next = STAILQ_NEXT(task, neighbours);
        pool->task_count--;
        task->on_done(task);
    }
}
