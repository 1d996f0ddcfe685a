#include "sandbox/filter.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "base/memory.h"

#define TRUSTED (FILTER_RUNNER | FILTER_COMPILER | FILTER_EXECUTOR)
#define EVERYONE (TRUSTED | FILTER_CALL)
#define LIMITED (FILTER_CALL | FILTER_RUNNER | FILTER_COMPILER)

#define NEW_NAMESPACES                                                                             \
    (CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID |  \
     CLONE_NEWNET)

// A call is allowed if any row allows it. Absent on purpose: keyrings, io_uring and sockets of
// other families, which cross namespaces; ptrace and its kin; mounts, namespaces and bpf.
// A call that can reach another process or a path unseen by Landlock also needs a row in warden.c.
static const struct allowance {
    unsigned roles;
    const char *calls;
    struct scmp_arg_cmp when;
} allowances[] = {
    {EVERYONE, .calls = "read write readv writev pread64 pwrite64 lseek close close_range dup dup2 "
                        "dup3 poll ppoll select pselect6 sendmsg recvmsg sendto recvfrom"},
    // The mounts or Landlock decide what can be opened.
    {EVERYONE, .calls = "open openat stat lstat fstat newfstatat statx access faccessat faccessat2 "
                        "readlink readlinkat getcwd getdents64"},
    {EVERYONE, .calls = "brk munmap mprotect madvise msync mincore"},
    {EVERYONE, .calls = "futex set_robust_list set_tid_address rseq arch_prctl membarrier "
                        "sched_yield sched_getaffinity getcpu exit exit_group restart_syscall"},
    {EVERYONE, .calls = "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend "
                        "rt_sigtimedwait sigaltstack pause alarm setitimer getitimer"},
    {EVERYONE, .calls = "clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time "
                        "times getrusage getrlimit getrandom uname sysinfo"},
    {EVERYONE, .calls = "getpid getppid gettid getuid geteuid getgid getegid getpgrp"},
    {EVERYONE, "prlimit64", WHERE_INT(0, 0)},
    // Python sets close-on-exec so.
    {LIMITED, "ioctl", WHERE_INT(1, FIOCLEX)},
    {FILTER_CALL | FILTER_EXECUTOR, "clone",
     WHERE_BITS(0, NEW_NAMESPACES | CLONE_THREAD, CLONE_THREAD)},

    // RLIMIT_DATA counts neither shared memory nor stacks. With mremap, a stack can grow without
    // bound; without it, realloc copies.
    {LIMITED, "mmap", WHERE_BITS(3, MAP_SHARED | MAP_GROWSDOWN | MAP_HUGETLB, 0)},
    {LIMITED, "mmap", WHERE_BITS(3, MAP_ANONYMOUS | MAP_GROWSDOWN | MAP_HUGETLB, 0)},

    // Enough for raise and abort. F_SETOWN is left out, as it aims SIGIO at any process.
    {FILTER_CALL, "kill tgkill", WHERE_INT(0, FILTER_OWN_PID)},
    {FILTER_CALL, "fcntl", WHERE_INT(1, F_GETFD)},
    {FILTER_CALL, "fcntl", WHERE_INT(1, F_SETFD)},
    {FILTER_CALL, "fcntl", WHERE_INT(1, F_GETFL)},
    {FILTER_CALL, "fcntl", WHERE_INT(1, F_SETFL)},

    {TRUSTED, .calls = "fcntl kill tgkill prctl pipe pipe2 eventfd2 signalfd4 timerfd_create "
                       "timerfd_settime epoll_create1 epoll_ctl epoll_wait epoll_pwait shutdown "
                       "getsockopt setsockopt sched_setaffinity getpriority setpriority setrlimit "
                       "statfs fstatfs fadvise64 sendfile"},
    {TRUSTED, "socketpair", WHERE_INT(0, AF_UNIX)},

    {FILTER_RUNNER | FILTER_COMPILER, "clone", WHERE_BITS(0, NEW_NAMESPACES, 0)},
    {FILTER_RUNNER | FILTER_COMPILER,
     .calls = "fork vfork wait4 waitid setpgid pidfd_open pidfd_send_signal"},
    {FILTER_RUNNER, .calls = "seccomp"},
    {FILTER_LANDLOCKED_RUNNER, .calls = "capset landlock_create_ruleset landlock_restrict_self"},

    {FILTER_COMPILER, .calls = "execve chdir fchdir creat mkdir mkdirat rmdir unlink unlinkat "
                               "rename renameat renameat2 chmod fchmod fchmodat umask utimensat "
                               "ftruncate fallocate fsync copy_file_range"},

    {FILTER_EXECUTOR, .calls = "mmap mremap memfd_create ftruncate fallocate"},

    // The driver, which also tries to make its device nodes and folders, and expects to be refused.
    {FILTER_GPU, .calls = "ioctl mlock mlock2 munlock get_mempolicy set_mempolicy mbind move_pages "
                          "bind listen accept accept4 connect getsockname getpeername eventfd "
                          "epoll_create timerfd_gettime timer_create timer_settime timer_delete "
                          "sched_get_priority_max sched_get_priority_min sched_getscheduler "
                          "sched_setscheduler sched_getparam sched_setparam getresuid getresgid "
                          "getgroups capget mknod mknodat mkdir mkdirat unlink unlinkat symlink "
                          "symlinkat chmod fchmod fchmodat umask flock fsync wait4 shmget shmat "
                          "shmdt shmctl"},
    {FILTER_GPU, "socket", WHERE_INT(0, AF_UNIX)},
};

bool filter_add(scmp_filter_ctx filter, uint32_t action, const char *names,
                const struct scmp_arg_cmp *when, struct error *err)
{
    AUTO_FREE char *calls = string_copy(names);
    char *rest = calls;
    for (const char *name; (name = strsep(&rest, " "));) {
        errno = -seccomp_rule_add_array(filter, action, seccomp_syscall_resolve_name(name),
                                        when->op ? 1 : 0, when);
        if (errno) {
            return error_errno(err, "cannot filter the system call %s", name);
        }
    }
    return true;
}

bool filter_make(unsigned roles, scmp_filter_ctx *filter, struct error *err)
{
    *filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    // A filter cannot read the flags of clone3. On ENOSYS, glibc uses clone instead.
    if (!*filter || seccomp_rule_add(*filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0) != 0 ||
        seccomp_attr_set(*filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ERRNO(EPERM)) != 0) {
        return error_set(err, ERROR_SYSTEM, "cannot make a system call filter");
    }
    for (size_t i = 0; i < ARRAY_COUNT(allowances); i++) {
        const struct allowance *row = &allowances[i];
        if ((row->roles & roles) &&
            !filter_add(*filter, SCMP_ACT_ALLOW, row->calls, &row->when, err)) {
            return false;
        }
    }
    return true;
}

void filter_release(scmp_filter_ctx *filter)
{
    if (*filter) {
        seccomp_release(TAKE(*filter));
    }
}
