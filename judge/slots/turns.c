#include "judge/slots/turns.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

#define LOCK_POLL_MS 2
#define CALL_POLL_MS 1000

struct turn_waiter {
    uint64_t arrival;
    int call_fd;
    bool called; // it has the turn, and has left the list
    struct turn_waiter *next;
};

static void pass_on(struct turns *turns)
{
    pthread_mutex_lock(&turns->lock);
    struct turn_waiter *first = turns->waiting;
    turns->taken = first != NULL;
    if (first) {
        turns->waiting = first->next;
        first->called = true;
        eventfd_write(first->call_fd, 1);
    }
    pthread_mutex_unlock(&turns->lock);
}

static bool await_call(struct turns *turns, struct turn_waiter *waiter,
                       const struct job_observer *observer)
{
    pthread_mutex_lock(&turns->lock);
    if (turns->taken) {
        struct turn_waiter **place = &turns->waiting;
        while (*place && (*place)->arrival <= waiter->arrival) {
            place = &(*place)->next;
        }
        waiter->next = *place;
        *place = waiter;
        pthread_mutex_unlock(&turns->lock);
        struct pollfd fds[] = {{waiter->call_fd, POLLIN, 0}, {observer->cancel_fd, POLLIN, 0}};
        while (poll(fds, ARRAY_COUNT(fds), CALL_POLL_MS) <= 0) {
            observer_tell_waiting(observer);
        }
        pthread_mutex_lock(&turns->lock);
        for (place = &turns->waiting; *place; place = &(*place)->next) {
            if (*place == waiter) {
                *place = waiter->next;
                break;
            }
        }
    } else {
        turns->taken = waiter->called = true;
    }
    pthread_mutex_unlock(&turns->lock);
    return waiter->called;
}

// Judges of different users share the file, and Linux refuses O_CREAT on another's file in /tmp.
static int open_lock(const char *path)
{
    int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    int fd = open(path, flags | O_CREAT | O_EXCL, 0444);
    if (fd >= 0) {
        fchmod(fd, 0444);
    }
    return fd < 0 && errno == EEXIST ? open(path, flags) : fd;
}

// Leaves *lock_fd alone where it is cancelled.
static bool lock_file(const struct turns *turns, const char *suffix,
                      const struct job_observer *observer, int *lock_fd, struct error *err)
{
    AUTO_FREE char *path = string_format("%s.%s", turns->lock_stem, suffix);
    AUTO_CLOSE int fd = open_lock(path);
    while (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) != 0) {
        if (fd < 0 || errno != EWOULDBLOCK) {
            return error_errno(err, "cannot lock %s", path);
        }
        if (poll(&(struct pollfd){observer->cancel_fd, POLLIN, 0}, 1, LOCK_POLL_MS) > 0) {
            return true;
        }
        observer_tell_waiting(observer);
    }
    *lock_fd = fd_take(&fd);
    return true;
}

// A box that another thread is starting has a copy of the descriptor for a moment.
static void unlock_file(int *fd)
{
    if (*fd >= 0) {
        flock(*fd, LOCK_UN);
    }
    fd_close(fd);
}

// Whoever waits holds a second lock, or a busy worker would take the first back before they looked.
static bool lock_host(const struct turns *turns, const struct job_observer *observer, int *lock_fd,
                      struct error *err)
{
    CLEANUP(unlock_file) int next_fd = -1;
    return lock_file(turns, "next", observer, &next_fd, err) &&
           (next_fd < 0 || lock_file(turns, "lock", observer, lock_fd, err));
}

bool turn_take(struct turns *turns, uint64_t arrival, const struct job_observer *observer,
               struct turn *turn, struct error *err)
{
    AUTO_CLOSE int call_fd = eventfd(0, EFD_CLOEXEC);
    if (call_fd < 0) {
        return error_errno(err, "cannot make an eventfd");
    }
    struct turn_waiter waiter = {.arrival = arrival, .call_fd = call_fd};
    *turn = (struct turn){await_call(turns, &waiter, observer), -1};
    if (!turn->held || !turns->lock_stem[0]) {
        return true;
    }
    bool asked = lock_host(turns, observer, &turn->lock_fd, err);
    if (turn->lock_fd < 0) {
        turn_end(turns, turn);
    }
    return asked;
}

void turn_end(struct turns *turns, struct turn *turn)
{
    if (turn->held) {
        turn->held = false;
        unlock_file(&turn->lock_fd);
        pass_on(turns);
    }
}

int turns_count_waiting(struct turns *turns, uint64_t before)
{
    int count = 0;
    pthread_mutex_lock(&turns->lock);
    for (const struct turn_waiter *waiter = turns->waiting; waiter; waiter = waiter->next) {
        count += waiter->arrival < before;
    }
    pthread_mutex_unlock(&turns->lock);
    return count;
}
