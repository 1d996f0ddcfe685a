// A judge process and the socket to it. Only process_stop blocks. A zeroed struct is no judge.
#pragma once

#include <poll.h>
#include <sys/types.h>

#include "base/json_lines.h"

struct process {
    pid_t pid;
    int fd;
    struct buffer incoming; // read with json_line_take
    struct buffer outgoing;
};

MUST_USE bool process_start(struct process *process, const char *const *command, struct error *err);
// Closes the judge's input, which asks it to exit.
void process_hang_up(struct process *process);
// Gives the judge `grace_ms` to exit, then kills it. Returns its wait status.
int process_stop(struct process *process, int grace_ms);

void process_send(struct process *process, const cJSON *message);
// What to poll for, and what to do with the events. Fails once the judge has gone.
struct pollfd process_watch(const struct process *process);
MUST_USE bool process_transfer(struct process *process, short events, struct error *err);
