#include "fleet/process.h"

#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"

// In a group of its own, the judge is spared the Ctrl-C that is meant for the server, which would
// look like a fault of its job.
static int spawn(const char *const *command, int fd, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fd, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fd, STDOUT_FILENO);
    // libnats leaves its socket open across exec.
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    int failure =
        posix_spawn(pid, command[0], &actions, &attributes, (char *const *)command, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool process_start(struct process *process, const char *const *command, struct error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return error_errno(err, "cannot make a socket for the worker");
    }
    AUTO_CLOSE int ours = ends[0];
    AUTO_CLOSE int theirs = ends[1];
    pid_t pid = 0;
    int failure = spawn(command, theirs, &pid);
    if (failure) {
        return error_set(err, ERROR_SYSTEM, "cannot run %s: %s", command[0], strerror(failure));
    }
    *process = (struct process){.pid = pid, .fd = fd_take(&ours)};
    return true;
}

static void await_hangup(int fd, int grace_ms)
{
    int64_t deadline_ms = clock_monotonic_ms() + grace_ms;
    struct pollfd watched = {.fd = fd, .events = POLLIN};
    char ignored[4096];
    for (int64_t left_ms = grace_ms; left_ms > 0; left_ms = deadline_ms - clock_monotonic_ms()) {
        if (poll(&watched, 1, (int)left_ms) > 0 && read(fd, ignored, sizeof ignored) <= 0) {
            return;
        }
    }
}

void process_hang_up(struct process *process)
{
    if (process->pid) {
        shutdown(process->fd, SHUT_WR);
    }
}

int process_stop(struct process *process, int grace_ms)
{
    int status = 0;
    if (process->pid) {
        await_hangup(process->fd, grace_ms);
        kill(-process->pid, SIGKILL);
        waitpid(process->pid, &status, 0);
        fd_close(&process->fd);
        buffer_free(&process->incoming);
        buffer_free(&process->outgoing);
        process->pid = 0;
    }
    return status;
}

// A failure here shows as the end of the stream, after whatever the judge said last.
static void flush(struct process *process)
{
    ssize_t sent = send(process->fd, process->outgoing.data, process->outgoing.bytes,
                        MSG_DONTWAIT | MSG_NOSIGNAL);
    buffer_consume(&process->outgoing, sent > 0 ? (size_t)sent : 0);
}

void process_send(struct process *process, const cJSON *message)
{
    AUTO_FREE char *text = json_print(message);
    buffer_printf(&process->outgoing, "%s\n", text);
    flush(process);
}

struct pollfd process_watch(const struct process *process)
{
    return (struct pollfd){.fd = process->pid ? process->fd : -1,
                           .events = POLLIN | (process->outgoing.bytes ? POLLOUT : 0)};
}

bool process_transfer(struct process *process, short events, struct error *err)
{
    if (events & POLLOUT) {
        flush(process);
    }
    return !(events & ~POLLOUT) || json_line_fill(process->fd, &process->incoming, err);
}
