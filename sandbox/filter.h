// The system calls that each kind of process may make. All others fail with EPERM.
#pragma once

#include <seccomp.h>

#include "base/error.h"

enum filter_role {
    FILTER_CALL = 1 << 0, // one call of submitted host code
    FILTER_RUNNER = 1 << 1,
    FILTER_COMPILER = 1 << 2,
    FILTER_EXECUTOR = 1 << 3,
    FILTER_GPU = 1 << 4,                // added to FILTER_EXECUTOR
    FILTER_LANDLOCKED_RUNNER = 1 << 15, // added to FILTER_RUNNER
};

// Stands for the process's own id in a FILTER_CALL filter. No process has this id.
#define FILTER_OWN_PID 0x7ffffe1f

#define WHERE_BITS(index, mask, value) .when = {index, SCMP_CMP_MASKED_EQ, mask, value}
#define WHERE_INT(index, value) WHERE_BITS(index, 0xffffffff, value)

// Gives `action` to each of the calls, which spaces part. A zeroed `when` always holds.
MUST_USE bool filter_add(scmp_filter_ctx filter, uint32_t action, const char *names,
                         const struct scmp_arg_cmp *when, struct error *err);

// `roles` is a union of filter_role. The caller releases the filter, after a failure too.
MUST_USE bool filter_make(unsigned roles, scmp_filter_ctx *filter, struct error *err);
void filter_release(scmp_filter_ctx *filter);
#define AUTO_FILTER CLEANUP(filter_release)
