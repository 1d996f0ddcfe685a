#include "judge/slots/call.h"

#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "judge/slots/questions.h"
#include "judge/wire/packet.h"

// An executor on a GPU that spends this long on one request is waiting for a kernel, which a busy
// host does not slow.
#define LONGEST_REQUEST_MS 1000

struct watch {
    struct service *service;
    const struct call *call;
    struct call_outcome *outcome;
    bool served; // the service has finished the round
    bool ended;  // the runner's process has ended
    bool over;   // nothing is left to wait for
    int64_t clock_started_ns;

    // As they were at the stopwatch's last update.
    struct stopwatch stopwatch;
    int64_t before_stopwatch_ms; // it starts anew after a compile
    int64_t own_ms;
    int64_t host_ms;
    bool on_device;
    uint32_t request;
    int64_t request_began_ms;
};

static void watch_free(struct watch *watch)
{
    stopwatch_free(&watch->stopwatch);
}

static struct stopwatch start_stopwatch(const struct service *service)
{
    return stopwatch_start(sandbox_processes(service->box), sandbox_processes(service->runner));
}

static int64_t read_own_ms(const struct watch *watch)
{
    return watch->before_stopwatch_ms + stopwatch_ms(&watch->stopwatch);
}

static bool is_over(const struct watch *watch)
{
    return watch->over || (watch->served && watch->ended);
}

void call_outcome_free(struct call_outcome *outcome)
{
    buffer_free(&outcome->output);
}

void call_decide(struct call_outcome *outcome, enum verdict verdict, const char *format, ...)
{
    if (outcome->verdict == VERDICT_ACCEPTED) {
        outcome->verdict = verdict;
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(outcome->message, sizeof outcome->message, format, arguments);
        va_end(arguments);
    }
}

static void collect_output(struct watch *watch)
{
    struct buffer *output = &watch->outcome->output;
    const struct job_observer *observer = watch->call->observer;
    size_t before = output->bytes;
    char chunk[32 * KIB];
    for (ssize_t bytes; !output->overflowed &&
                        (bytes = read(watch->service->output_fds[0], chunk, sizeof chunk)) > 0;) {
        buffer_append(output, chunk, (size_t)bytes);
    }
    if (watch->call->setup.tolerant && observer && observer->output && output->bytes > before) {
        observer->output(observer->context, output->data + before, output->bytes - before);
    }
    if (output->overflowed) {
        call_decide(watch->outcome, VERDICT_OUTPUT_LIMIT,
                    "Your code printed more than %llu KiB. Print from one thread, or not at all.",
                    CALL_OUTPUT_BYTES / KIB);
        watch->over = true;
    }
}

static bool hear_question(struct watch *watch, int fd, struct error *err)
{
    struct call_outcome *outcome = watch->outcome;
    int64_t own_ms = read_own_ms(watch);
    int compiles = outcome->compiles;
    if (!questions_answer(watch->service, watch->call, fd, outcome, err)) {
        return false;
    }
    if (outcome->compiles > compiles) {
        outcome->compiled_on_clock |= watch->clock_started_ns != 0;
        watch->before_stopwatch_ms = own_ms;
        stopwatch_free(&watch->stopwatch);
        watch->stopwatch = start_stopwatch(watch->service);
    }
    watch->over = outcome->verdict != VERDICT_ACCEPTED;
    return true;
}

static bool hear_service(struct watch *watch, struct error *err)
{
    struct call_outcome *outcome = watch->outcome;
    struct control_reply reply;
    AUTO_CLOSE int fd = -1;
    if (!service_receive(watch->service, &reply, &fd, err)) {
        outcome->service_lost = err->kind == ERROR_NOT_FOUND;
        return false;
    }
    switch (reply.outcome) {
    case CONTROL_VERDICT:
        outcome->line = reply.line;
        outcome->fault = reply.fault;
        call_decide(outcome, reply.verdict, "%s", reply.message);
        // A whole program goes on, to meet the error as it would on its own.
        watch->over = !watch->call->setup.tolerant;
        break;
    case CONTROL_QUESTION:
        return hear_question(watch, fd, err);
    case CONTROL_NOTE:
        notes_add(watch->call->notes, reply.message);
        break;
    case CONTROL_OUT_OF_MEMORY:
        snprintf(outcome->refused_allocation, sizeof outcome->refused_allocation, "%s",
                 reply.message);
        break;
    case CONTROL_CLOCK_STARTS:
        watch->clock_started_ns = watch->clock_started_ns ?: clock_monotonic_ns();
        break;
    case CONTROL_CLOCK_STOPPED:
        outcome->outside_ns = clock_monotonic_ns() - watch->clock_started_ns;
        break;
    default:
        outcome->time_ns = reply.time_ns;
        watch->served = true;
    }
    return true;
}

static bool hear_runner(struct watch *watch, struct error *err)
{
    struct call_ending ending;
    if (!packet_receive(watch->service->runner_socket, &ending, sizeof ending, NULL, err)) {
        return service_explain_loss(watch->service->runner, "runner", err);
    }
    if (WIFSIGNALED(ending.wait_status) &&
        !service_check_signal(watch->service->runner, "runner", WTERMSIG(ending.wait_status),
                              err)) {
        return false;
    }
    ending.report.load_error[sizeof ending.report.load_error - 1] = '\0';
    call_explain_ending(watch->call, &ending, watch->outcome);
    watch->ended = true;
    watch->over = !ending.report.returned || watch->outcome->verdict != VERDICT_ACCEPTED;
    return true;
}

// The mailbox is the submission's word, but a lie only trades one of its limits for another.
static uint32_t read_mailbox(const struct watch *watch, size_t offset)
{
    uint32_t word = 0;
    return pread(watch->service->mailbox_fd, &word, sizeof word, (off_t)offset) > 0 ? word : 0;
}

// Gives the time since the last look to the side that is at work now.
static void divide_time(struct watch *watch)
{
    int64_t own_ms = read_own_ms(watch);
    uint32_t request = read_mailbox(watch, offsetof(struct mailbox, requests));
    watch->on_device =
        watch->ended || read_mailbox(watch, offsetof(struct mailbox, turn)) == SIDE_EXECUTOR;
    watch->host_ms += watch->on_device ? 0 : own_ms - watch->own_ms;
    watch->own_ms = own_ms;
    if (!watch->on_device || request != watch->request) {
        watch->request = request;
        watch->request_began_ms = own_ms;
    }
    watch->stopwatch.in_full = !watch->call->emulated && !watch->call->under_tool &&
                               own_ms - watch->request_began_ms >= LONGEST_REQUEST_MS;
}

static const char *advice_on_time(const struct watch *watch)
{
    if (!watch->on_device) {
        return "Your host code was still running: look for a loop that never ends.";
    }
    return watch->call->emulated
               ? "A kernel was still running. Look for a loop that never ends; or the work is too "
                 "much for the emulator, which is thousands of times slower than a GPU: shrink the "
                 "grid, the arrays or the number of repeats."
               : "A kernel was still running. Look for a loop that never ends, or for work that "
                 "too few threads share.";
}

static void check_limits(struct watch *watch)
{
    const struct job_time *job = watch->call->job_time;
    struct call_outcome *outcome = watch->outcome;
    if (watch->own_ms >= watch->call->limit_ms) {
        call_decide(outcome, VERDICT_TIME_LIMIT, "Stopped at the limit of %g s. %s",
                    (double)watch->call->limit_ms / 1000, advice_on_time(watch));
    } else if (job && job->host_used_ms + watch->host_ms >= job->host_limit_ms) {
        call_decide(outcome, VERDICT_TIME_LIMIT,
                    "Your host code ran or slept for %g s, which is its limit for all calls of "
                    "solve together. Look for a sleep or a loop that never ends, and do the work "
                    "in kernels.",
                    (double)job->host_limit_ms / 1000);
    } else if (job && job->used_ms + watch->own_ms >= job->limit_ms) {
        call_decide(outcome, VERDICT_TIME_LIMIT,
                    "The calls of solve took %g s, which is the limit for all of them together. "
                    "Make the code faster.",
                    (double)job->limit_ms / 1000);
    } else {
        return;
    }
    watch->over = true;
}

static bool keep_time(struct watch *watch, struct error *err)
{
    if (clock_monotonic_ms() < stopwatch_due_ms(&watch->stopwatch)) {
        return true;
    }
    if (!stopwatch_update(&watch->stopwatch, err)) {
        return false;
    }
    divide_time(watch);
    check_limits(watch);
    observer_tell_waiting(watch->call->observer);
    return true;
}

static bool wait_once(struct watch *watch, struct error *err)
{
    const struct job_observer *observer = watch->call->observer;
    enum {
        SERVICE,
        RUNNER,
        OUTPUT,
        CANCEL,
        SERVICE_BOX,
        RUNNER_BOX,
    };
    struct pollfd fds[] = {
        [SERVICE] = {watch->service->socket, POLLIN, 0},
        [RUNNER] = {watch->service->runner_socket, POLLIN, 0},
        [OUTPUT] = {watch->service->output_fds[0], POLLIN, 0},
        [CANCEL] = {observer ? observer->cancel_fd : -1, POLLIN, 0},
        [SERVICE_BOX] = {sandbox_fd(watch->service->box), POLLIN, 0},
        [RUNNER_BOX] = {sandbox_fd(watch->service->runner), POLLIN, 0},
    };
    poll(fds, ARRAY_COUNT(fds), clock_timeout_ms(stopwatch_due_ms(&watch->stopwatch)));
    // The service speaks first: it reports a fault before the program can crash on it.
    if (fds[SERVICE].revents) {
        return hear_service(watch, err);
    }
    if (fds[RUNNER].revents) {
        return hear_runner(watch, err);
    }
    if (fds[CANCEL].revents) {
        call_decide(watch->outcome, VERDICT_CANCELLED, "Cancelled.");
        watch->over = true;
    }
    if (fds[OUTPUT].revents) {
        collect_output(watch);
    }
    // This is also when the boxes enforce their limits. A lost one shows on its socket.
    if (fds[SERVICE_BOX].revents || fds[RUNNER_BOX].revents) {
        service_has_died(watch->service);
    }
    return true;
}

static void conclude(struct watch *watch)
{
    struct call_outcome *outcome = watch->outcome;
    struct job_time *job = watch->call->job_time;
    outcome->own_ms = read_own_ms(watch);
    if (job) {
        job->used_ms += outcome->own_ms;
        job->host_used_ms += watch->host_ms;
    }
    collect_output(watch);
    if (outcome->verdict == VERDICT_RUNTIME_ERROR) {
        // The driver prints a failed assert on the executor's standard error.
        sandbox_service(watch->service->box);
        sandbox_take_output(watch->service->box, &outcome->output);
    }
    // A whole program may have dealt with the refusal long before it failed.
    if (outcome->refused_allocation[0] && outcome->verdict == VERDICT_RUNTIME_ERROR &&
        !watch->call->setup.tolerant) {
        outcome->verdict = VERDICT_ACCEPTED;
        call_decide(outcome, VERDICT_MEMORY_LIMIT, "%s", outcome->refused_allocation);
    } else if (outcome->refused_allocation[0]) {
        notes_add(watch->call->notes, outcome->refused_allocation);
    }
}

bool call_run(struct service *service, const struct call *call, struct call_outcome *outcome,
              struct error *err)
{
    *outcome = (struct call_outcome){.output.limit_bytes = CALL_OUTPUT_BYTES};
    struct control_request request = {.call = CONTROL_ROUND, .round = call->setup};
    if (!packet_send(service->socket, &request, sizeof request, -1, err)) {
        return service_explain_loss(service->box, service->helper, err);
    }
    if (!packet_send(service->runner_socket, &call->request, sizeof call->request, -1, err)) {
        return service_explain_loss(service->runner, "runner", err);
    }
    CLEANUP(watch_free)
    struct watch watch = {.service = service,
                          .call = call,
                          .outcome = outcome,
                          .stopwatch = start_stopwatch(service)};
    while (!is_over(&watch)) {
        if (!wait_once(&watch, err) || (!is_over(&watch) && !keep_time(&watch, err))) {
            return false;
        }
    }
    conclude(&watch);
    return true;
}
