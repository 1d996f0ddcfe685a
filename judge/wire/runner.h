// The messages between the judge and a runner.
#pragma once

#include "judge/wire/mailbox.h"

// The descriptors that a runner and an executor both start with.
enum {
    BOX_FD_CONTROL = 3,
    BOX_FD_MAILBOX,
    BOX_FD_HOST_SHARED,
    BOX_FD_OUTPUT, // one pipe for both, so that host and device printf keep their order
};

#define RUNNER_LIBRARY_PATH "./submission.so"
#define RUNNER_MEMORY_BYTES (1 * GIB)

// An argument of the entry function. catalogue/calls.cuh declares the same in C++.
union call_value {
    uint64_t address;
    int64_t integer;
    double real;
};

#define CALL_MAX_VALUES 64

// A whole program's arguments are the runner's own.
#define CALL_MAIN (-1)

struct call_request {
    int function;
    union call_value values[CALL_MAX_VALUES];
};

struct call_ending {
    int wait_status;
    struct call_report report;
};
