#include "server/hasher.h"

#include <errno.h>
#include <pthread.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

#include "base/file.h"
#include "base/memory.h"

// A stored hash names its own costs, so these may be raised at any time.
#define ARGON2_PASSES 2
#define ARGON2_BYTES (19 * MIB)

_Static_assert(PASSWORD_HASH_BYTES == crypto_pwhash_argon2id_STRBYTES, "a hash fits its field");

struct hasher {
    pthread_t thread;
    int done_fd;
    size_t task_count; // the event loop's own

    pthread_mutex_t lock; // guards all below
    pthread_cond_t changed;
    struct hash_task *waiting;
    struct hash_task **waiting_end;
    struct hash_task *done;
    bool stopping;
};

static void perform(struct hash_task *task)
{
    task->matches = !task->password || crypto_pwhash_argon2id_str_verify(
                                           task->hash, task->password, strlen(task->password)) == 0;
    if (task->matches && task->new_password &&
        crypto_pwhash_argon2id_str(task->new_hash, task->new_password, strlen(task->new_password),
                                   ARGON2_PASSES, ARGON2_BYTES) != 0) {
        task->new_hash[0] = '\0';
    }
}

static void *work(void *context)
{
    struct hasher *hasher = context;
    pthread_mutex_lock(&hasher->lock);
    while (!hasher->stopping) {
        struct hash_task *task = hasher->waiting;
        if (!task) {
            pthread_cond_wait(&hasher->changed, &hasher->lock);
            continue;
        }
        hasher->waiting = task->next;
        if (!hasher->waiting) {
            hasher->waiting_end = &hasher->waiting;
        }
        pthread_mutex_unlock(&hasher->lock);
        perform(task);
        pthread_mutex_lock(&hasher->lock);
        task->next = hasher->done;
        hasher->done = task;
        eventfd_write(hasher->done_fd, 1);
    }
    pthread_mutex_unlock(&hasher->lock);
    return NULL;
}

bool hasher_start(struct hasher **hasher, struct error *err)
{
    AUTO_FREE struct hasher *started = memory_new(1, sizeof *started);
    *started = (struct hasher){.done_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .changed = PTHREAD_COND_INITIALIZER,
                               .waiting_end = &started->waiting};
    int failure =
        started->done_fd < 0 ? errno : pthread_create(&started->thread, NULL, work, started);
    if (failure) {
        fd_close(&started->done_fd);
        return error_set(err, ERROR_SYSTEM, "cannot start the thread that hashes passwords: %s",
                         strerror(failure));
    }
    *hasher = TAKE(started);
    return true;
}

void hasher_stop(struct hasher **hasher)
{
    AUTO_FREE struct hasher *stopped = TAKE(*hasher);
    if (stopped) {
        pthread_mutex_lock(&stopped->lock);
        stopped->stopping = true;
        pthread_cond_signal(&stopped->changed);
        pthread_mutex_unlock(&stopped->lock);
        pthread_join(stopped->thread, NULL);
        fd_close(&stopped->done_fd);
    }
}

bool hasher_add(struct hasher *hasher, struct hash_task *task, struct error *err)
{
    if (hasher->task_count >= HASHER_MAX_TASKS) {
        return error_set(err, ERROR_TOO_MANY, "too many people are signing in at once: try again");
    }
    hasher->task_count++;
    task->next = NULL;
    pthread_mutex_lock(&hasher->lock);
    *hasher->waiting_end = task;
    hasher->waiting_end = &task->next;
    pthread_cond_signal(&hasher->changed);
    pthread_mutex_unlock(&hasher->lock);
    return true;
}

int hasher_fd(const struct hasher *hasher)
{
    return hasher->done_fd;
}

void hasher_collect(struct hasher *hasher)
{
    eventfd_t ignored = 0;
    eventfd_read(hasher->done_fd, &ignored);
    pthread_mutex_lock(&hasher->lock);
    struct hash_task *done = TAKE(hasher->done);
    pthread_mutex_unlock(&hasher->lock);
    while (done) {
        struct hash_task *task = done;
        done = task->next;
        hasher->task_count--;
        task->on_done(task->context);
    }
}
