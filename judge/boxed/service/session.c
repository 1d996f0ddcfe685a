#include "judge/boxed/service/session.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "judge/boxed/service/calls.h"
#include "judge/boxed/service/tracer.h"
#include "judge/wire/packet.h"
#include "judge/wire/runner.h"

#define ROUND_MAX_NOTES 4
// A host that has managed or pinned memory may poll it without a call, so queued work cannot wait
// for one.
#define QUIET_BEFORE_RELEASE_NS 2000000

__attribute__((format(printf, 2, 0))) static void send_event(struct control_reply *event,
                                                             const char *format, va_list arguments)
{
    vsnprintf(event->message, sizeof event->message, format, arguments);
    // Where the judge has gone, so will this process: the box dies with it.
    struct error ignored;
    (void)!packet_send(BOX_FD_CONTROL, event, sizeof *event, -1, &ignored);
}

// A round has one verdict, and a few notes.
static bool may_tell(struct round_state *round, enum control_outcome outcome)
{
    if (outcome == CONTROL_NOTE) {
        bool has_room = round->notes < ROUND_MAX_NOTES;
        round->notes += has_room;
        return has_room;
    }
    bool first = !round->failed;
    round->failed = true;
    return first;
}

void session_send_event(enum control_outcome outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    send_event(&(struct control_reply){.outcome = outcome}, format, arguments);
    va_end(arguments);
}

void session_tell(struct session *session, struct session_news news, const char *format, ...)
{
    if (may_tell(&session->round, news.outcome)) {
        va_list arguments;
        va_start(arguments, format);
        send_event(&(struct control_reply){.outcome = news.outcome,
                                           .verdict = news.verdict,
                                           .line = news.line,
                                           .fault = session->device->failure_kind},
                   format, arguments);
        va_end(arguments);
    }
}

static void give_verdict(struct session *session, enum verdict verdict, int line,
                         const char *message)
{
    session_tell(session, (struct session_news){CONTROL_VERDICT, verdict, line}, "%s", message);
}

cudaError_t session_lacks(struct session *session, const char *what)
{
    session_tell(session, (struct session_news){CONTROL_VERDICT, VERDICT_UNSUPPORTED, 0},
                 "This judge does not serve %.400s.", what);
    return cudaErrorNotSupported;
}

// Passes on what the device has to say, before the program can react to it.
static cudaError_t report_device(struct session *session)
{
    struct device *device = session->device;
    fflush(stdout);
    if (device->note[0]) {
        session_note(session, "%s", device->note);
        device->note[0] = '\0';
    }
    if (device->status != cudaSuccess) {
        give_verdict(session,
                     device->status == cudaErrorNotSupported ? VERDICT_UNSUPPORTED
                                                             : VERDICT_RUNTIME_ERROR,
                     device->failure_line, device->failure);
    }
    return device->status;
}

static cudaError_t call_return(struct session *session, const struct relay_request *request,
                               struct relay_answer *answer)
{
    (void)request, (void)answer;
    session->round.returned = true;
    return cudaSuccess;
}

static cudaError_t call_unsupported(struct session *session, const struct relay_request *request,
                                    struct relay_answer *answer)
{
    (void)request, (void)answer;
    return session_lacks(session, session->payload);
}

static cudaError_t call_device_info(struct session *session, const struct relay_request *request,
                                    struct relay_answer *answer)
{
    (void)request, (void)answer;
    memcpy(session->mailbox->payload, &session->device->info, sizeof session->device->info);
    return cudaSuccess;
}

static const struct {
    call_handler *handle;
    bool after_fault; // served even once the device has failed
} calls[RELAY_CALL_COUNT] = {
    [RELAY_RETURN] = {call_return, true},
    [RELAY_UNSUPPORTED] = {call_unsupported, false},
    [RELAY_DEVICE_INFO] = {call_device_info, true},
    [RELAY_SYNCHRONIZE] = {call_synchronize, false},
    [RELAY_LIMIT_GET] = {call_limit_get, false},
    [RELAY_LIMIT_SET] = {call_limit_set, false},
    [RELAY_TEXTURE_CREATE] = {call_texture_create, false},
    [RELAY_TENSOR_MAP] = {call_tensor_map, false},
    [RELAY_BLAS] = {call_blas, false},
    [RELAY_MEMORY_INFO] = {call_memory_info, false},
    [RELAY_ALLOCATE] = {call_allocate, false},
    [RELAY_FREE] = {call_free, false},
    [RELAY_COPY] = {call_copy, false},
    [RELAY_UPLOAD] = {call_upload, false},
    [RELAY_DOWNLOAD] = {call_download, false},
    [RELAY_FILL] = {call_fill, false},
    [RELAY_VARIABLE_FIND] = {call_variable_find, false},
    [RELAY_VARIABLE_SHARE] = {call_variable_share, false},
    [RELAY_KERNEL_FIND] = {call_kernel_find, false},
    [RELAY_KERNEL_GET] = {call_kernel_get, false},
    [RELAY_KERNEL_SET] = {call_kernel_set, false},
    [RELAY_OCCUPANCY] = {call_occupancy, false},
    [RELAY_CLUSTERS_FIT] = {call_clusters, false},
    [RELAY_CLUSTER_SIZE] = {call_clusters, false},
    [RELAY_LAUNCH] = {call_launch, false},
    [RELAY_STREAM_CREATE] = {call_stream_create, false},
    [RELAY_STREAM_DESCRIBE] = {call_stream_describe, false},
    [RELAY_STREAM_DESTROY] = {call_stream_destroy, false},
    [RELAY_STREAM_SYNCHRONIZE] = {call_stream_synchronize, false},
    [RELAY_STREAM_QUERY] = {call_stream_query, false},
    [RELAY_STREAM_WAIT] = {call_stream_wait, false},
    [RELAY_EVENT_CREATE] = {call_event_create, false},
    [RELAY_EVENT_DESTROY] = {call_event_destroy, false},
    [RELAY_EVENT_RECORD] = {call_event_record, false},
    [RELAY_EVENT_SYNCHRONIZE] = {call_event_synchronize, false},
    [RELAY_EVENT_QUERY] = {call_event_query, false},
    [RELAY_EVENT_ELAPSED] = {call_event_elapsed, false},
    [RELAY_QUESTION] = {call_question, false},
};

static cudaError_t handle_request(struct session *session, struct relay_answer *answer)
{
    // The runner can change the mailbox at any moment, so each byte is read exactly once.
    struct relay_request request = session->mailbox->request;
    atomic_signal_fence(memory_order_seq_cst);
    if (request.call >= RELAY_CALL_COUNT || request.payload_bytes > RELAY_PAYLOAD_BYTES) {
        give_verdict(session, VERDICT_RUNTIME_ERROR, 0,
                     "Your host code overwrote the CUDA runtime's memory.");
        return cudaErrorUnknown;
    }
    memcpy(session->payload, session->mailbox->payload, request.payload_bytes);
    session->payload[request.payload_bytes] = '\0';
    if (calls[request.call].after_fault) {
        return calls[request.call].handle(session, &request, answer);
    }
    cudaError_t status = session->device->status;
    status = status ? status : calls[request.call].handle(session, &request, answer);
    return report_device(session) ? session->device->status : status;
}

static void serve_relay(struct session *session)
{
    struct mailbox *mailbox = session->mailbox;
    while (!session->round.returned) {
        if (memory_map_is_observable(&session->memory) &&
            !mailbox_await(mailbox, SIDE_EXECUTOR, QUIET_BEFORE_RELEASE_NS)) {
            timeline_release(session->timeline);
        }
        mailbox_await(mailbox, SIDE_EXECUTOR, 0);
        mailbox->requests++;
        struct relay_answer answer = {0};
        answer.status = handle_request(session, &answer);
        mailbox->answer = answer;
        mailbox_pass(mailbox, SIDE_RUNNER);
    }
}

bool session_run_round(struct session *session, const struct round_setup *setup, int64_t *time_ns,
                       struct error *err)
{
    session->round = (struct round_state){.tolerant = setup->tolerant};
    for (size_t i = 0; i < SESSION_MAX_EVENTS; i++) {
        session->events[i].live = false;
    }
    kernels_begin_round(session);
    textures_forget(session);
    session->device->meter = session->meter;
    memory_map_begin(&session->memory, setup);
    modules_reset(session);
    if (!device_finish(session->device, err)) {
        return false;
    }

    session->device->schedule = setup->schedule;
    examiner_free(TAKE(session->examiner));
    if (setup->examined) {
        memset(&session->analysis, 0, sizeof session->analysis);
        session->device->examiner = session->examiner = examiner_new(&setup->trial);
    }
    session->device->analysis = setup->analysed || setup->examined ? &session->analysis : NULL;
    session->mailbox->timed = setup->timed;
    timeline_begin(session->timeline, setup->timed);
    if (setup->traced) {
        tracer_begin(&session->tracer, session);
        timeline_trace(session->timeline, session->tracer);
    }
    serve_relay(session);
    *time_ns = timeline_finish(session->timeline);
    session->device->meter = NULL;
    session->device->examiner = NULL;

    // A trial may fill the margins.
    char damage[512];
    if (report_device(session) == cudaSuccess && !meter_rehearses(session->meter) &&
        !setup->examined && memory_map_find_damage(&session->memory, damage, sizeof damage)) {
        give_verdict(session, VERDICT_RUNTIME_ERROR, 0, damage);
    }
    return true;
}

bool session_new(struct device *device, struct session **session, struct error *err)
{
    struct session *made = *session = memory_new(1, sizeof *made);
    made->device = device;
    made->timeline = timeline_new(device);
    return mailbox_map(BOX_FD_MAILBOX, &made->mailbox, err) &&
           host_shared_map(BOX_FD_HOST_SHARED, err) &&
           memory_map_init(&made->memory, device, BOX_FD_HOST_SHARED, err);
}
