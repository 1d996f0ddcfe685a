// Finds a judge's processes among the descendants of a server or worker that the test started.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

enum victim {
    VICTIM_SERVER,
    VICTIM_JUDGE,
    VICTIM_REFEREE,
    VICTIM_EXECUTOR,
    VICTIM_RUNNER,
    VICTIM_COMPILER, // any of its tools
    VICTIM_BOX,      // the processes that hold a box
    VICTIM_COUNT,
};

// Signals one of that kind, the `choice`th modulo their number. False where none runs now.
bool victim_signal(pid_t root, enum victim kind, unsigned long choice, int signal);
