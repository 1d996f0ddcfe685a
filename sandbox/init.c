// box-init PROGRAM [ARGUMENT...]: process 1 of a box.
//
// It forks the program, which first gives up root, takes its limits and installs its filter. It
// reports how the program ended, which bubblewrap's exit status cannot tell apart from a signal or
// from its own failure. When it exits, the kernel kills all that is left in the box.
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "sandbox/control.h"
#include "sandbox/filter.h"

#define CONTROL_FD STDIN_FILENO

static bool become_unprivileged(const struct box_orders *orders, struct error *err)
{
    uid_t uid = orders->uid;
    gid_t gid = orders->gid;
    if (uid && (setgroups(0, NULL) != 0 || setresgid(gid, gid, gid) != 0 ||
                setresuid(uid, uid, uid) != 0)) {
        return error_errno(err, "cannot become user %u", uid);
    }
    return geteuid() != 0 || error_set(err, ERROR_SYSTEM, "the box would run as root");
}

static bool take_limits(const struct box_orders *orders, struct error *err)
{
    const struct sandbox_limits *limits = &orders->limits;
    // Init counts against the limit too, where it has the program's user id.
    rlim_t processes = limits->processes ? limits->processes + (orders->uid ? 0 : 1) : 0;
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

static bool detach(struct error *err)
{
    int empty[2];
    sigset_t none;
    sigemptyset(&none);
    if (setsid() < 0 || pipe2(empty, O_CLOEXEC) != 0 || dup2(empty[0], STDIN_FILENO) < 0 ||
        sigprocmask(SIG_SETMASK, &none, NULL) != 0) {
        return error_errno(err, "cannot detach the program from init");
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
    };
    AUTO_FILTER scmp_filter_ctx filter = NULL;
    if (!filter_make(roles[orders->policy] | (orders->gpu ? FILTER_GPU : 0), &filter, err)) {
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

// Succeeds once the child has become the program.
static bool start_program(const struct box_orders *orders, char **command, pid_t *program,
                          struct error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || (*program = fork()) < 0) {
        return error_errno(err, "cannot fork %s", command[0]);
    }
    if (*program == 0) {
        if (detach(err) && become_unprivileged(orders, err) && take_limits(orders, err)) {
            exec_filtered(orders, command, err);
        }
        _exit(write(ends[1], err, sizeof *err) < 0 ? 2 : 1);
    }
    close(ends[1]);
    bool started = read(ends[0], err, sizeof *err) == 0;
    // A peer must see the end of a passed socket as soon as the program closes it.
    closefrom(STDERR_FILENO + 1);
    return started;
}

// Reaps orphans until the program ends. The state stays SANDBOX_RUNNING if the caller leaves first.
static bool await_program(pid_t program, const sigset_t *child_signal, struct sandbox_state *state,
                          struct error *err)
{
    AUTO_CLOSE int signals = signalfd(-1, child_signal, SFD_CLOEXEC);
    struct pollfd fds[] = {{CONTROL_FD, POLLIN, 0}, {signals, POLLIN, 0}};
    while (signals >= 0 && TEMP_FAILURE_RETRY(poll(fds, ARRAY_COUNT(fds), -1)) >= 0) {
        struct signalfd_siginfo info;
        if (fds[0].revents || read(signals, &info, sizeof info) < 0) {
            return true;
        }
        int status;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG | __WALL)) > 0;) {
            if (ended == program) {
                state->ending = WIFEXITED(status) ? SANDBOX_EXITED : SANDBOX_SIGNALLED;
                state->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
                return true;
            }
        }
    }
    return error_errno(err, "cannot wait for the program");
}

static bool supervise(char **command, struct sandbox_state *state, struct error *err)
{
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    struct box_orders orders;
    // Not dumpable, so that a program with our user id cannot reach into us through /proc.
    if (sigprocmask(SIG_BLOCK, &child_signal, NULL) != 0 || prctl(PR_SET_DUMPABLE, 0) != 0 ||
        recv(CONTROL_FD, &orders, sizeof orders, 0) != sizeof orders) {
        return error_errno(err, "cannot take orders");
    }
    pid_t program;
    return start_program(&orders, command, &program, err) &&
           await_program(program, &child_signal, state, err);
}

int main(int argc, char **argv)
{
    if (argc < 2 || getpid() != 1) {
        fputs("box-init is started by warpjudge, inside its sandbox\n", stderr);
        return 2;
    }
    struct error err;
    struct sandbox_state state = {SANDBOX_RUNNING, 0};
    if (!supervise(argv + 1, &state, &err)) {
        fprintf(stderr, "box-init: %s\n", err.message);
        state.ending = SANDBOX_BROKEN;
    }
    // The report promises that no more output follows. As process 1, we reach only this box.
    kill(-1, SIGKILL);
    while (waitpid(-1, NULL, __WALL) > 0) {
    }
    return send(CONTROL_FD, &state, sizeof state, MSG_NOSIGNAL) < 0;
}
