#include "sandbox/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "sandbox/filter.h"
#include "sandbox/landlock.h"
#include "sandbox/privileges.h"

// Several times what the filter needs, and within what a pipe holds.
#define MAX_INSTRUCTIONS 512

struct sandbox_call_filter {
    struct sock_filter code[MAX_INSTRUCTIONS];
    unsigned short count;
    bool under_landlock;
};

bool sandbox_call_filter_make(struct sandbox_call_filter **filter, struct error *err)
{
    AUTO_FILTER scmp_filter_ctx rules = NULL;
    if (!filter_make(FILTER_CALL, &rules, err)) {
        return false;
    }
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) {
        return error_errno(err, "cannot make a pipe for the call filter");
    }
    AUTO_CLOSE int reader = ends[0];
    AUTO_CLOSE int writer = ends[1];
    AUTO_FREE struct sandbox_call_filter *made = memory_new(1, sizeof *made);
    errno = -seccomp_export_bpf(rules, writer);
    ssize_t bytes = errno ? -1 : read(reader, made->code, sizeof made->code);
    if (bytes <= 0) {
        return error_errno(err, "cannot compile the call filter");
    }
    BUG_UNLESS((size_t)bytes < sizeof made->code);
    made->count = (size_t)bytes / sizeof made->code[0];
    // Among namespaces, the box's filter refuses the question.
    made->under_landlock = landlock_abi() > 0;
    *filter = TAKE(made);
    return true;
}

bool sandbox_confine_call(const struct sandbox_call_filter *filter, struct error *err)
{
    if (filter->under_landlock && !(privileges_keep(0, err) && landlock_part_from_parent(err))) {
        return false;
    }
    struct sandbox_call_filter own = *filter;
    pid_t pid = getpid();
    for (size_t i = 0; i < own.count; i++) {
        if (own.code[i].k == FILTER_OWN_PID) {
            own.code[i].k = pid;
        }
    }
    struct sock_fprog program = {.len = own.count, .filter = own.code};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program) != 0) {
        return error_errno(err, "cannot install the call filter");
    }
    return true;
}
