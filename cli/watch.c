#include "cli/watch.h"

#include <errno.h>
#include <libgen.h>
#include <poll.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"

// One save can be several writes, as when a formatter follows the editor.
#define SETTLE_MS 100

static bool is_watched(const struct watch *watch, int folder, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < watch->count; i++) {
        found |= folder == watch->places[i].folder && strcmp(name, watch->places[i].name) == 0;
    }
    return found;
}

static bool add_place(struct watch *watch, const char *path, struct error *err)
{
    AUTO_FREE char *copy = string_copy(path);
    AUTO_FREE char *name = string_copy(basename(copy));
    int folder = inotify_add_watch(watch->fd, dirname(copy), IN_CLOSE_WRITE | IN_MOVED_TO);
    if (folder < 0) {
        return error_errno(err, "cannot watch the folder of %s", path);
    }
    if (!is_watched(watch, folder, name)) {
        watch->places = memory_resize(watch->places, watch->count + 1, sizeof *watch->places);
        watch->places[watch->count++] = (struct watched_place){folder, TAKE(name)};
    }
    return true;
}

bool watch_add(struct watch *watch, const char *path, struct error *err)
{
    AUTO_FREE char *target = watch->fd < 0 ? NULL : realpath(path, NULL);
    if (!target) {
        return error_errno(err, "cannot watch %s", path);
    }
    return add_place(watch, path, err) && add_place(watch, target, err);
}

bool watch_open(const char *path, struct watch *watch, struct error *err)
{
    *watch = (struct watch){.fd = inotify_init1(IN_CLOEXEC)};
    return watch_add(watch, path, err);
}

static bool is_save(const struct watch *watch, const struct inotify_event *event)
{
    return (event->mask & IN_Q_OVERFLOW) ||
           (event->len && is_watched(watch, event->wd, event->name));
}

// Moves *settled_ms on if the file was saved.
static bool read_events(const struct watch *watch, int64_t *settled_ms, struct error *err)
{
    alignas(struct inotify_event) char events[4 * KIB];
    ssize_t bytes = TEMP_FAILURE_RETRY(read(watch->fd, events, sizeof events));
    for (ssize_t at = 0; at < bytes;) {
        const struct inotify_event *event = (const struct inotify_event *)(events + at);
        if (event->mask & IN_IGNORED) {
            return error_set(err, ERROR_NOT_FOUND, "the folder of %s, or of a header, is gone",
                             watch->places[0].name);
        }
        if (is_save(watch, event)) {
            *settled_ms = clock_monotonic_ms() + SETTLE_MS;
        }
        at += (ssize_t)(sizeof *event + event->len);
    }
    return bytes >= 0 || error_errno(err, "cannot watch %s", watch->places[0].name);
}

bool watch_wait(struct watch *watch, struct error *err)
{
    for (int64_t settled_ms = 0;;) {
        int64_t left_ms = settled_ms - clock_monotonic_ms();
        struct pollfd watched = {.fd = watch->fd, .events = POLLIN};
        if (settled_ms && poll(&watched, 1, left_ms > 0 ? (int)left_ms : 0) == 0) {
            return true;
        }
        if (!read_events(watch, &settled_ms, err)) {
            return false;
        }
    }
}

void watch_close(struct watch *watch)
{
    fd_close(&watch->fd);
    for (size_t i = 0; i < watch->count; i++) {
        free(watch->places[i].name);
    }
    free(watch->places);
}
