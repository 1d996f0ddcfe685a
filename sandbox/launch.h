// Starts box-init: inside bubblewrap, or by itself where it is to use Landlock.
#pragma once

#include "sandbox/control.h"

struct launch {
    enum sandbox_back_end back_end;
    int control_fd;     // init's end
    int output_fd;      // for all output
    int cgroup_fd;      // see box_orders
    const char *folder; // likewise, or NULL
};

// The process becomes a child of this thread, and leads a process group that holds init. The caller
// keeps its descriptors, and must send `orders` over the other end of `control_fd`.
MUST_USE bool launch_box(const struct sandbox_spec *spec, const struct launch *launch, pid_t *pid,
                         struct box_orders *orders, struct error *err);

// sandbox_start, with a back end that may not work here.
MUST_USE bool sandbox_start_in(enum sandbox_back_end back_end, const struct sandbox_spec *spec,
                               struct sandbox **box, struct error *err);
