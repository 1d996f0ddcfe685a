// A box is a chain of processes, in one of two forms:
//
//   caller ── bwrap ──┬── box-init ── the program ── what it forks
//                     └ new namespaces from here on
//
//   caller ── box-init ──┬── the program ── what it forks
//                        └ a Landlock domain and a process group from here on
//
// The caller holds a control socket to init, a pipe with all output, and a timer. The box ends in
// one way, whatever the reason: init exits, and the kernel kills the rest. Init does so when the
// program ends or the control socket closes, as it does when the caller dies.
#include "sandbox/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "sandbox/cgroup.h"
#include "sandbox/folder.h"
#include "sandbox/launch.h"
#include "sandbox/overrun.h"
#include "sandbox/threads.h"

// The most that a pipe can be made to hold.
#define PIPE_MAX_BYTES MIB
// How long a box may take to leave by itself, before it is killed.
#define LEAVE_MS 5000
#define MEMORY_CHECK_MS 100

struct sandbox {
    pid_t pid;
    enum sandbox_policy policy;
    char *cgroup; // NULL for none
    char *folder; // likewise
    int events_fd;
    int control_fd;
    int output_fd;
    int timer_fd;
    int64_t limit_ms; // 0 for none
    struct stopwatch stopwatch;
    int64_t memory_check_ms; // INT64_MAX for none
    size_t memory_bytes;
    bool overran;
    struct buffer output;
    struct sandbox_state state;
};

// The timer stays readable from then on, until it is set again.
static void wake_at(const struct sandbox *box, int64_t ms)
{
    struct itimerspec when = {.it_value = {ms / 1000, ms % 1000 * 1000000}};
    BUG_UNLESS(timerfd_settime(box->timer_fd, TFD_TIMER_ABSTIME, &when, NULL) == 0);
}

static void schedule(const struct sandbox *box)
{
    int64_t due_ms = box->limit_ms ? stopwatch_due_ms(&box->stopwatch) : INT64_MAX;
    wake_at(box, MIN(due_ms, box->memory_check_ms));
}

static bool watch(const struct sandbox *box, int fd)
{
    struct epoll_event event = {.events = EPOLLIN};
    return epoll_ctl(box->events_fd, EPOLL_CTL_ADD, fd, &event) == 0;
}

static bool launch_and_instruct(struct sandbox *box, const struct sandbox_spec *spec,
                                struct launch launch, struct error *err)
{
    AUTO_CLOSE int cgroup_fd = -1;
    if (!cgroup_make(&spec->limits, &box->cgroup, &cgroup_fd, err)) {
        return false;
    }
    box->folder = launch.back_end == SANDBOX_LANDLOCK ? folder_choose() : NULL;
    launch.cgroup_fd = cgroup_fd;
    launch.folder = box->folder;
    struct box_orders orders;
    if (!launch_box(spec, &launch, &box->pid, &orders, err)) {
        return false;
    }
    // If the box has failed already, it reports that when it is serviced.
    send(box->control_fd, &orders, sizeof orders, MSG_NOSIGNAL);
    return true;
}

bool sandbox_start_in(enum sandbox_back_end back_end, const struct sandbox_spec *spec,
                      struct sandbox **box, struct error *err)
{
    if (spec->policy == SANDBOX_TOOL && back_end != SANDBOX_NAMESPACES) {
        return error_set(err, ERROR_UNSUPPORTED, "a box for a tool needs user namespaces");
    }
    int control[2] = {-1, -1};
    int output[2] = {-1, -1};
    bool connected = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, control) == 0 &&
                     pipe2(output, O_CLOEXEC) == 0 && fcntl(output[0], F_SETFL, O_NONBLOCK) == 0;
    AUTO_CLOSE int inner_control = control[1];
    AUTO_CLOSE int inner_output = output[1];
    AUTO_SANDBOX struct sandbox *made = memory_new(1, sizeof *made);
    *made = (struct sandbox){
        .policy = spec->policy,
        .events_fd = epoll_create1(EPOLL_CLOEXEC),
        .control_fd = control[0],
        .output_fd = output[0],
        .timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK),
        .limit_ms = spec->limits.wall_ms,
        .memory_bytes = spec->limits.memory_bytes,
        .output = {.limit_bytes = spec->limits.output_bytes},
    };
    if (!connected || made->events_fd < 0 || made->timer_fd < 0 || !watch(made, made->control_fd) ||
        !watch(made, made->output_fd) || !watch(made, made->timer_fd)) {
        return error_errno(err, "cannot make the descriptors for a box");
    }
    struct launch launch = {back_end, .control_fd = inner_control, .output_fd = inner_output};
    if (!launch_and_instruct(made, spec, launch, err)) {
        return false;
    }
    made->stopwatch = stopwatch_start(sandbox_processes(made), (struct process_tree){0});
    made->memory_check_ms = made->memory_bytes ? clock_monotonic_ms() + MEMORY_CHECK_MS : INT64_MAX;
    schedule(made);
    *box = TAKE(made);
    return true;
}

int sandbox_fd(const struct sandbox *box)
{
    return box->events_fd;
}

// Takes all that the pipe held on entry, but returns even if the program writes without end.
static void collect_output(struct sandbox *box)
{
    char chunk[64 * KIB];
    for (size_t total = 0; total < PIPE_MAX_BYTES && !box->output.overflowed;) {
        ssize_t bytes = read(box->output_fd, chunk, sizeof chunk);
        if (bytes <= 0) {
            return;
        }
        buffer_append(&box->output, chunk, (size_t)bytes);
        total += (size_t)bytes;
    }
}

static struct sandbox_state receive_report(const struct sandbox *box)
{
    struct sandbox_state report;
    ssize_t bytes = recv(box->control_fd, &report, sizeof report, MSG_DONTWAIT);
    if (bytes == sizeof report) {
        return report;
    }
    return (struct sandbox_state){bytes < 0 && errno == EAGAIN ? SANDBOX_RUNNING : SANDBOX_BROKEN,
                                  0};
}

static void check_time(struct sandbox *box)
{
    struct error err;
    if (!stopwatch_update(&box->stopwatch, &err)) {
        buffer_free(&box->output);
        buffer_puts(&box->output, err.message);
        box->state.ending = SANDBOX_STARVED;
    } else if (sandbox_used_ms(box) >= box->limit_ms) {
        box->state.ending = SANDBOX_WALL_LIMIT;
    }
}

struct sandbox_state sandbox_service(struct sandbox *box)
{
    if (box->state.ending != SANDBOX_RUNNING) {
        return box->state;
    }
    // The report comes first: all output was written before it.
    box->state = receive_report(box);
    collect_output(box);
    int64_t now_ms = clock_monotonic_ms();
    if (box->state.ending == SANDBOX_BROKEN) {
        buffer_puts(&box->output, box->output.bytes ? "" : "the box was killed from outside\n");
    } else if (box->output.overflowed) {
        box->state = (struct sandbox_state){SANDBOX_OUTPUT_LIMIT, 0};
    } else if (box->state.ending == SANDBOX_RUNNING && box->limit_ms) {
        check_time(box);
    }
    if (box->state.ending != SANDBOX_RUNNING) {
        shutdown(box->control_fd, SHUT_WR);
        wake_at(box, now_ms);
        return box->state;
    }
    if (now_ms >= box->memory_check_ms) {
        box->overran |= overrun_kill(box->pid, box->memory_bytes);
        box->memory_check_ms = now_ms + MEMORY_CHECK_MS;
    }
    schedule(box);
    return box->state;
}

struct sandbox_state sandbox_wait(struct sandbox *box, int cancel_fd)
{
    struct pollfd fds[] = {{box->events_fd, POLLIN, 0}, {cancel_fd, POLLIN, 0}};
    while (sandbox_service(box).ending == SANDBOX_RUNNING && !fds[1].revents) {
        BUG_UNLESS(TEMP_FAILURE_RETRY(poll(fds, ARRAY_COUNT(fds), -1)) > 0);
    }
    return box->state;
}

bool sandbox_killed_for_memory(const struct sandbox *box)
{
    return box->overran || (box->cgroup && cgroup_ran_out_of_memory(box->cgroup));
}

int64_t sandbox_used_ms(const struct sandbox *box)
{
    return stopwatch_ms(&box->stopwatch);
}

struct process_tree sandbox_processes(const struct sandbox *box)
{
    return (struct process_tree){box->pid, box->policy == SANDBOX_RUNNER};
}

void sandbox_take_output(struct sandbox *box, struct buffer *into)
{
    buffer_append(into, buffer_text(&box->output), box->output.bytes);
    buffer_free(&box->output);
}

static void move_thread(const struct thread *thread, void *cpus)
{
    sched_setaffinity((pid_t)strtol(thread->id, NULL, 10), sizeof(cpu_set_t), cpus);
}

void sandbox_move(const struct sandbox *box, const cpu_set_t *cpus)
{
    if (box) {
        threads_visit(box->pid, move_thread, (void *)cpus);
    }
}

// Our child outlives all in the box only if it leaves by itself, so that is tried first. The
// control socket hangs up when it does.
static void stop(const struct sandbox *box)
{
    shutdown(box->control_fd, SHUT_WR);
    struct pollfd hangup = {box->control_fd, 0, 0};
    if (TEMP_FAILURE_RETRY(poll(&hangup, 1, LEAVE_MS)) <= 0) {
        kill(-box->pid, SIGKILL);
    }
    TEMP_FAILURE_RETRY(waitpid(box->pid, NULL, 0));
}

void sandbox_free(struct sandbox **box)
{
    struct sandbox *freed = TAKE(*box);
    if (!freed) {
        return;
    }
    if (freed->pid > 0) {
        stop(freed);
    }
    cgroup_remove(&freed->cgroup);
    if (freed->folder) {
        // Init has done so, unless it was killed.
        folder_remove(freed->folder);
    }
    free(freed->folder);
    fd_close(&freed->events_fd);
    fd_close(&freed->control_fd);
    fd_close(&freed->output_fd);
    fd_close(&freed->timer_fd);
    buffer_free(&freed->output);
    stopwatch_free(&freed->stopwatch);
    free(freed);
}
