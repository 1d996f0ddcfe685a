// How box-init starts the program, which first gives up root, and takes its limits and filters.
#pragma once

#include "sandbox/control.h"

struct program {
    pid_t pid;       // also that of its session and its process group
    int warden_fd;   // -1 among namespaces
    int lifeline[2]; // under Landlock, closing either kills the process group
};

// Succeeds once the child has become the program. Both lists end with NULL.
MUST_USE bool program_start(const struct box_orders *orders, char **grants, char **command,
                            struct program *program, struct error *err);
