#include "judge/pipeline/call.h"

#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "judge/packet.h"
#include "judge/pipeline/result.h"

struct watch {
    struct station *station;
    const struct call *call;
    struct call_outcome *outcome;
    bool served; // the service has finished the round
    bool ended;  // the runner's process has ended
    bool over;   // nothing is left to wait for
    int64_t clock_started_ns;
};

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
                        (bytes = read(watch->station->output_fds[0], chunk, sizeof chunk)) > 0;) {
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

static bool hear_service(struct watch *watch, struct error *err)
{
    struct call_outcome *outcome = watch->outcome;
    struct control_reply reply;
    if (!station_receive(watch->station, &reply, NULL, err)) {
        outcome->service_lost = err->kind == ERROR_NOT_FOUND;
        return false;
    }
    switch (reply.outcome) {
    case CONTROL_VERDICT:
        outcome->line = reply.line;
        call_decide(outcome, reply.verdict, "%s", reply.message);
        // A whole program goes on, to meet the error as it would on its own.
        watch->over = !watch->call->setup.tolerant;
        break;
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
    if (!packet_receive(watch->station->runner_socket, &ending, sizeof ending, NULL, err)) {
        return station_explain_loss(watch->station->runner, "runner", err);
    }
    if (WIFSIGNALED(ending.wait_status) &&
        !station_check_signal(watch->station->runner, "runner", WTERMSIG(ending.wait_status),
                              err)) {
        return false;
    }
    ending.report.load_error[sizeof ending.report.load_error - 1] = '\0';
    call_explain_ending(watch->call, &ending, watch->outcome);
    watch->ended = true;
    watch->over = !ending.report.returned || watch->outcome->verdict != VERDICT_ACCEPTED;
    return true;
}

static void run_out_of_time(struct watch *watch)
{
    uint32_t turn = SIDE_RUNNER;
    bool on_device = watch->ended || (pread(watch->station->mailbox_fd, &turn, sizeof turn,
                                            offsetof(struct mailbox, turn)) == sizeof turn &&
                                      turn == SIDE_EXECUTOR);
    const char *advice = "Your host code was still running: look for a loop that never ends.";
    if (on_device) {
        advice = watch->call->emulated
                     ? "A kernel was still running. Look for a loop that never ends; or the work "
                       "is too much for the emulator, which is thousands of times slower than a "
                       "GPU: shrink the grid, the arrays or the number of repeats."
                     : "A kernel was still running. Look for a loop that never ends, or for work "
                       "that too few threads share.";
    }
    call_decide(watch->outcome, VERDICT_TIME_LIMIT, "Stopped at the limit of %g s. %s",
                (double)watch->call->limit_ms / 1000, advice);
    watch->over = true;
}

static bool wait_once(struct watch *watch, int64_t deadline_ms, struct error *err)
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
        [SERVICE] = {watch->station->service_socket, POLLIN, 0},
        [RUNNER] = {watch->station->runner_socket, POLLIN, 0},
        [OUTPUT] = {watch->station->output_fds[0], POLLIN, 0},
        [CANCEL] = {observer ? observer->cancel_fd : -1, POLLIN, 0},
        [SERVICE_BOX] = {sandbox_fd(watch->station->service), POLLIN, 0},
        [RUNNER_BOX] = {sandbox_fd(watch->station->runner), POLLIN, 0},
    };
    int64_t left_ms = deadline_ms - clock_monotonic_ms();
    if (left_ms <= 0) {
        run_out_of_time(watch);
        return true;
    }
    poll(fds, ARRAY_COUNT(fds), (int)left_ms);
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
        station_has_died(watch->station);
    }
    return true;
}

static void conclude(struct watch *watch)
{
    struct call_outcome *outcome = watch->outcome;
    collect_output(watch);
    if (outcome->verdict == VERDICT_RUNTIME_ERROR) {
        // The driver prints a failed assert on the executor's standard error.
        sandbox_service(watch->station->service);
        sandbox_take_output(watch->station->service, &outcome->output);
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

bool call_run(struct station *station, const struct call *call, struct call_outcome *outcome,
              struct error *err)
{
    *outcome = (struct call_outcome){.output.limit_bytes = CALL_OUTPUT_BYTES};
    struct control_request request = {.call = CONTROL_ROUND, .round = call->setup};
    if (!packet_send(station->service_socket, &request, sizeof request, -1, err)) {
        return station_explain_loss(station->service, station->helper, err);
    }
    if (!packet_send(station->runner_socket, &call->request, sizeof call->request, -1, err)) {
        return station_explain_loss(station->runner, "runner", err);
    }
    struct watch watch = {.station = station, .call = call, .outcome = outcome};
    int64_t deadline_ms = clock_monotonic_ms() + call->limit_ms;
    while (!watch.over && !(watch.served && watch.ended)) {
        if (!wait_once(&watch, deadline_ms, err)) {
            return false;
        }
    }
    conclude(&watch);
    return true;
}
