// box-init [GRANT...] -- PROGRAM [ARGUMENT...]: the first process of a box.
//
// It starts the program, and reports how that ended, which bubblewrap's exit status cannot tell
// apart from a signal or from its own failure. Among namespaces it is process 1. Under Landlock it
// stays outside the domain, and does what they would: it keeps the working folder, adopts orphans,
// and is the warden. Either way, when it exits the kernel kills all that is left in the box.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "sandbox/folder.h"
#include "sandbox/program.h"
#include "sandbox/warden.h"

#define FOLDER_CHECK_MS 50

struct box {
    struct box_orders orders;
    int control_fd;
    int signals_fd;
    struct program program;
    struct sandbox_state state;
};

// Leaves an empty standard input for the program.
static bool take_orders(struct box *box, struct error *err)
{
    int empty[2];
    // Not dumpable, so that a program with our user id cannot reach into us through /proc.
    if (prctl(PR_SET_DUMPABLE, 0) != 0 ||
        recv(STDIN_FILENO, &box->orders, sizeof box->orders, 0) != sizeof box->orders ||
        (box->control_fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)) < 0 || pipe(empty) != 0 ||
        dup2(empty[0], STDIN_FILENO) < 0) {
        return error_errno(err, "cannot take orders");
    }
    close(empty[0]);
    close(empty[1]);
    BUG_UNLESS(box->orders.back_end == SANDBOX_LANDLOCK || getpid() == 1);
    return true;
}

static bool watch_processes(struct box *box, struct error *err)
{
    bool landlocked = box->orders.back_end == SANDBOX_LANDLOCK;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    if (landlocked) {
        sigaddset(&signals, SIGTERM);
    }
    if (sigprocmask(SIG_BLOCK, &signals, NULL) != 0 ||
        (box->signals_fd = signalfd(-1, &signals, SFD_CLOEXEC)) < 0 ||
        (landlocked &&
         (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || prctl(PR_SET_PDEATHSIG, SIGTERM) != 0))) {
        return error_errno(err, "cannot watch the box's processes");
    }
    return true;
}

// Reaps orphans too.
static bool take_signal(struct box *box, struct error *err)
{
    struct signalfd_siginfo info;
    if (read(box->signals_fd, &info, sizeof info) < 0 || info.ssi_signo != SIGCHLD) {
        return error_set(err, ERROR_SYSTEM, "the box was ended from outside");
    }
    int status;
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG | __WALL)) > 0;) {
        if (ended == box->program.pid) {
            box->state.ending = WIFEXITED(status) ? SANDBOX_EXITED : SANDBOX_SIGNALLED;
            box->state.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
        }
    }
    return true;
}

// The state stays SANDBOX_RUNNING if the caller leaves first.
static bool await_program(struct box *box, struct error *err)
{
    const struct box_orders *orders = &box->orders;
    size_t most_bytes = *orders->folder ? orders->limits.folder_bytes : 0;
    struct warden warden = {box->program.warden_fd, box->program.pid, orders->limits.processes, 1};
    while (box->state.ending == SANDBOX_RUNNING) {
        struct pollfd fds[] = {
            {box->control_fd, POLLIN, 0}, {box->signals_fd, POLLIN, 0}, {warden.fd, POLLIN, 0}};
        if (TEMP_FAILURE_RETRY(poll(fds, ARRAY_COUNT(fds), most_bytes ? FOLDER_CHECK_MS : -1)) <
            0) {
            return error_errno(err, "cannot wait for the program");
        }
        if (fds[0].revents) {
            return true;
        }
        if (fds[1].revents && !take_signal(box, err)) {
            return false;
        }
        if (fds[2].revents & POLLIN) {
            warden_answer(&warden);
        } else if (fds[2].revents) {
            fd_close(&warden.fd);
        }
        if (most_bytes && folder_measure(orders->folder) > most_bytes) {
            box->state = (struct sandbox_state){SANDBOX_FOLDER_LIMIT, 0};
        }
    }
    return true;
}

static void clear_away(struct box *box)
{
    if (box->orders.back_end == SANDBOX_LANDLOCK) {
        fd_close(&box->program.lifeline[1]);
    } else if (getpid() == 1) {
        // As process 1, we reach only this box.
        kill(-1, SIGKILL);
    }
    while (waitpid(-1, NULL, __WALL) > 0) {
    }
    if (*box->orders.folder) {
        folder_remove(box->orders.folder);
    }
}

int main(int argc, char **argv)
{
    int dashes = 1;
    while (dashes < argc && strcmp(argv[dashes], "--") != 0) {
        dashes++;
    }
    if (dashes + 1 >= argc) {
        // With nothing to start, it serves as the program of a trial box.
        return fputs("box-init is started by warpjudge, for its sandbox\n", stderr) < 0;
    }
    argv[dashes] = NULL;
    char **grants = argv + 1;
    struct box box = {.control_fd = STDIN_FILENO, .program.lifeline = {-1, -1}};
    struct error err;
    bool served = take_orders(&box, &err) && watch_processes(&box, &err) &&
                  (!*box.orders.folder || folder_enter_new(&box.orders, grants, &err)) &&
                  program_start(&box.orders, grants, argv + dashes + 1, &box.program, &err) &&
                  await_program(&box, &err);
    // The report promises that no more output follows.
    clear_away(&box);
    if (!served) {
        fprintf(stderr, "box-init: %s\n", err.message);
        box.state = (struct sandbox_state){SANDBOX_BROKEN, 0};
    }
    return send(box.control_fd, &box.state, sizeof box.state, MSG_NOSIGNAL) < 0;
}
