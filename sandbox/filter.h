// The system calls that each kind of process may make. All others fail with EPERM.
#pragma once

#include <seccomp.h>

#include "base/error.h"

enum filter_role {
    FILTER_CALL = 1 << 0, // one call of submitted host code
    FILTER_RUNNER = 1 << 1,
    FILTER_COMPILER = 1 << 2,
    FILTER_EXECUTOR = 1 << 3,
    FILTER_GPU = 1 << 4, // added to FILTER_EXECUTOR
};

// Stands for the process's own id in a FILTER_CALL filter. No process has this id.
#define FILTER_OWN_PID 0x7ffffe1f

// `roles` is a union of filter_role. The caller releases the filter, after a failure too.
MUST_USE bool filter_make(unsigned roles, scmp_filter_ctx *filter, struct error *err);
void filter_release(scmp_filter_ctx *filter);
#define AUTO_FILTER CLEANUP(filter_release)
