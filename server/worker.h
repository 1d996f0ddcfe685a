// A worker process and the socket to it. Only worker_stop blocks. A zeroed struct is no worker.
#pragma once

#include <poll.h>
#include <sys/types.h>

#include "base/json_lines.h"

struct worker {
    pid_t pid;
    int fd;
    struct buffer incoming; // read with json_line_take
    struct buffer outgoing;
};

MUST_USE bool worker_start(struct worker *worker, const char *const *command, struct error *err);
// Closes the worker's input, gives it `grace_ms` to exit, then kills it. Returns its wait status.
int worker_stop(struct worker *worker, int grace_ms);

void worker_send(struct worker *worker, const cJSON *message);
// What to poll for, and what to do with the events. Fails once the worker has gone.
struct pollfd worker_watch(const struct worker *worker);
MUST_USE bool worker_transfer(struct worker *worker, short events, struct error *err);
