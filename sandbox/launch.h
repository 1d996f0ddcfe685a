// Starts bubblewrap, with box-init inside it.
#pragma once

#include <sys/types.h>

#include "sandbox/sandbox.h"

// bubblewrap becomes a child of this thread, and leads a process group that holds init too. The
// box gets `control_fd` for init and `output_fd` for all output; the caller keeps its own.
MUST_USE bool launch_box(const struct sandbox_spec *spec, int control_fd, int output_fd, pid_t *pid,
                         struct error *err);

// Tells init what to do, over the other end of `control_fd`.
void launch_send_orders(const struct sandbox_spec *spec, pid_t pid, int fd);
