#include "sandbox/program.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sandbox/filter.h"
#include "sandbox/landlock.h"
#include "sandbox/privileges.h"
#include "sandbox/warden.h"

// What the child leaves for init, in memory that they share until the exec.
struct handback {
    int warden_fd;
    struct error err;
};

static bool join_cgroup(int fd, struct error *err)
{
    return fd < 0 || (write(fd, "0", 1) == 1 && close(fd) == 0) ||
           error_errno(err, "cannot join the box's cgroup");
}

static bool detach(struct error *err)
{
    sigset_t none;
    sigemptyset(&none);
    return (setsid() >= 0 && sigprocmask(SIG_SETMASK, &none, NULL) == 0) ||
           error_errno(err, "cannot detach the program from init");
}

static bool take_limits(const struct box_orders *orders, struct error *err)
{
    const struct sandbox_limits *limits = &orders->limits;
    // Init counts against the limit too, where it has the program's user id.
    rlim_t processes = limits->processes ? limits->processes + (orders->uid ? 0 : 1) : 0;
    if (orders->back_end == SANDBOX_LANDLOCK) {
        // It would count all of the user's processes, so the warden counts instead.
        processes = 0;
    }
    const struct {
        int resource;
        rlim_t most;
    } rows[] = {
        {RLIMIT_DATA, limits->memory_bytes},
        {RLIMIT_AS, limits->address_space_bytes},
        {RLIMIT_FSIZE, limits->file_bytes},
        {RLIMIT_NPROC, processes},
        {RLIMIT_STACK, (orders->policy == SANDBOX_COMPILER ? 64 : 8) * MIB},
        {RLIMIT_NOFILE, orders->gpu ? 8192 : 256},
        // Unlike 0, this also keeps a dump from a core_pattern that is a pipe.
        {RLIMIT_CORE, 1},
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        struct rlimit limit;
        bool known = getrlimit(rows[i].resource, &limit) == 0;
        if (known && rows[i].most && rows[i].most < limit.rlim_max) {
            limit.rlim_max = rows[i].most;
        }
        limit.rlim_cur = limit.rlim_max;
        if (!known || setrlimit(rows[i].resource, &limit) != 0) {
            return error_errno(err, "cannot set resource limit %d", rows[i].resource);
        }
    }
    return true;
}

// When either end of a pipe closes, the kernel signals the owner of the other. So the whole process
// group dies with init, even where init is killed and can do nothing.
static bool tie_to_init(const int *lifeline, struct error *err)
{
    for (int i = 0; i < 2; i++) {
        if (fcntl(lifeline[i], F_SETOWN, -getpid()) != 0 ||
            fcntl(lifeline[i], F_SETSIG, SIGKILL) != 0 ||
            fcntl(lifeline[i], F_SETFL, O_ASYNC) != 0) {
            return error_errno(err, "cannot tie the program to init");
        }
    }
    return true;
}

// The filter must let this one exec through and no later one. So it asks for a random key in two
// arguments that execve ignores, and the exec itself wipes the key from memory.
static void exec_filtered(const struct box_orders *orders, char **command, struct error *err)
{
    static const unsigned roles[] = {
        [SANDBOX_COMPILER] = FILTER_COMPILER,
        [SANDBOX_RUNNER] = FILTER_RUNNER,
        [SANDBOX_EXECUTOR] = FILTER_EXECUTOR,
        [SANDBOX_TOOL] = FILTER_EXECUTOR | FILTER_GPU | FILTER_COMPILER,
    };
    unsigned added = orders->gpu ? FILTER_GPU : 0;
    if (orders->policy == SANDBOX_RUNNER && orders->back_end == SANDBOX_LANDLOCK) {
        added |= FILTER_LANDLOCKED_RUNNER;
    }
    AUTO_FILTER scmp_filter_ctx filter = NULL;
    if (!filter_make(roles[orders->policy] | added, &filter, err)) {
        return;
    }
    uint64_t key[2];
    if (getrandom(key, sizeof key, 0) != sizeof key ||
        (errno = -seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(execve), 2,
                                   SCMP_A3(SCMP_CMP_EQ, key[0]), SCMP_A4(SCMP_CMP_EQ, key[1]))) ||
        (errno = -seccomp_load(filter))) {
        error_format_errno(err, "cannot install the system call filter");
        return;
    }
    syscall(SYS_execve, command[0], command, environ, key[0], key[1]);
    error_format_errno(err, "cannot start %s", command[0]);
}

static void become_program(const struct box_orders *orders, char **grants, char **command,
                           const int *lifeline, struct handback *back)
{
    struct error *err = &back->err;
    bool landlocked = orders->back_end == SANDBOX_LANDLOCK;
    bool ready = join_cgroup(orders->cgroup_fd, err) && detach(err) &&
                 privileges_give_up(orders->uid, orders->gid, landlocked, err);
    if (ready && landlocked) {
        ready = tie_to_init(lifeline, err) && landlock_enter(orders, grants, err) &&
                warden_install(&back->warden_fd, err);
    }
    if (ready && take_limits(orders, err)) {
        exec_filtered(orders, command, err);
    }
}

bool program_start(const struct box_orders *orders, char **grants, char **command,
                   struct program *program, struct error *err)
{
    struct handback *back =
        mmap(NULL, sizeof *back, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (back == MAP_FAILED || pipe2(program->lifeline, O_CLOEXEC) != 0) {
        return error_errno(err, "cannot prepare to start %s", command[0]);
    }
    back->warden_fd = -1;
    // Until the exec we wait, and share one table of descriptors: what the child opens, we keep.
    program->pid = syscall(SYS_clone, CLONE_VFORK | CLONE_FILES | SIGCHLD, 0, 0, 0, 0);
    if (program->pid < 0) {
        return error_errno(err, "cannot fork %s", command[0]);
    }
    if (program->pid == 0) {
        become_program(orders, grants, command, program->lifeline, back);
        _exit(1);
    }
    // A peer must see the end of a passed socket as soon as the program closes it.
    for (int fd = BOX_FIRST_PASSED_FD; fd < orders->first_file_fd; fd++) {
        close(fd);
    }
    program->warden_fd = back->warden_fd;
    *err = back->err;
    return err->kind == ERROR_NONE;
}
