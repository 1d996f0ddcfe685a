#include "judge/boxed/service/calls.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

// Handles up to this are CUDA's names for the default streams, which are all lane 0.
#define LAST_DEFAULT_STREAM 2
#define FIRST_HANDLE 0x100

static struct session_stream *stream_of(struct session *session, uint64_t handle)
{
    uint64_t slot = handle - FIRST_HANDLE;
    return slot < SESSION_MAX_STREAMS && session->round.streams[slot].live
               ? &session->round.streams[slot]
               : NULL;
}

static struct session_event *event_of(struct session *session, uint64_t handle)
{
    uint64_t slot = handle - FIRST_HANDLE;
    return slot < SESSION_MAX_EVENTS && session->events[slot].live ? &session->events[slot] : NULL;
}

static struct device_event *real_event(const struct session_event *event)
{
    return event->made[event->timing];
}

cudaError_t lane_of_request(struct session *session, const struct relay_request *request, int *lane)
{
    const struct session_stream *stream = stream_of(session, request->stream);
    if (!stream && request->stream > LAST_DEFAULT_STREAM) {
        return session_refuse(session, cudaErrorInvalidResourceHandle,
                              "A call was given a stream that was destroyed or never created.");
    }
    *lane = stream ? stream->lane : 0;
    return cudaSuccess;
}

void lanes_synchronize(struct session *session, uint32_t lanes)
{
    timeline_synchronize(session->timeline, lanes, memory_map_is_observable(&session->memory));
}

cudaError_t call_synchronize(struct session *session, const struct relay_request *request,
                             struct relay_answer *answer)
{
    lanes_synchronize(session, ALL_LANES);
    return cudaSuccess;
}

// With more streams than lanes, some share one. That adds order, and never breaks any.
static int choose_lane(const struct relay_request *request, unsigned turn)
{
    int end = request->flags == cudaStreamNonBlocking ? LANE_COUNT : FIRST_NONBLOCKING_LANE;
    if (request->urgent) {
        return end - 1 - turn % URGENT_LANES;
    }
    return end - 1 - URGENT_LANES - turn % (FIRST_NONBLOCKING_LANE - URGENT_LANES - 1);
}

cudaError_t call_stream_create(struct session *session, const struct relay_request *request,
                               struct relay_answer *answer)
{
    if (request->flags > cudaStreamNonBlocking) {
        return cudaErrorInvalidValue;
    }
    for (size_t slot = 0; slot < SESSION_MAX_STREAMS; slot++) {
        struct session_stream *stream = &session->round.streams[slot];
        if (!stream->live) {
            stream->live = true;
            stream->lane = choose_lane(request, session->round.streams_made++);
            timeline_open_lane(session->timeline, stream->lane);
            answer->value = FIRST_HANDLE + slot;
            return cudaSuccess;
        }
    }
    return session_refuse(session, cudaErrorMemoryAllocation,
                          "Your code has more than %d streams at once.", SESSION_MAX_STREAMS);
}

cudaError_t call_stream_describe(struct session *session, const struct relay_request *request,
                                 struct relay_answer *answer)
{
    int lane = 0;
    cudaError_t status = lane_of_request(session, request, &lane);
    answer->value = lane < FIRST_NONBLOCKING_LANE ? cudaStreamDefault : cudaStreamNonBlocking;
    answer->bytes = lane_is_urgent(lane);
    return status;
}

cudaError_t call_stream_destroy(struct session *session, const struct relay_request *request,
                                struct relay_answer *answer)
{
    struct session_stream *stream = stream_of(session, request->stream);
    if (!stream) {
        return cudaErrorInvalidResourceHandle;
    }
    stream->live = false;
    return cudaSuccess;
}

cudaError_t call_stream_synchronize(struct session *session, const struct relay_request *request,
                                    struct relay_answer *answer)
{
    int lane = 0;
    cudaError_t status = lane_of_request(session, request, &lane);
    if (status == cudaSuccess) {
        lanes_synchronize(session, 1U << lane);
    }
    return status;
}

cudaError_t call_stream_query(struct session *session, const struct relay_request *request,
                              struct relay_answer *answer)
{
    int lane = 0;
    cudaError_t status = lane_of_request(session, request, &lane);
    return status || timeline_lane_is_idle(session->timeline, lane) ? status : cudaErrorNotReady;
}

static cudaError_t add_event_work(struct session *session, const struct relay_request *request,
                                  enum work_kind kind)
{
    struct session_event *event = event_of(session, request->events[0]);
    struct work work = {.kind = kind};
    cudaError_t status = lane_of_request(session, request, &work.lane);
    if (status || !event) {
        return status ? status : cudaErrorInvalidResourceHandle;
    }
    if (kind == WORK_RECORD) {
        event->recorded = true;
        event->lane = work.lane;
    }
    // Waiting for an event that was never recorded waits for nothing.
    if (event->recorded) {
        work.event = real_event(event);
        timeline_add(session->timeline, &work);
    }
    return cudaSuccess;
}

cudaError_t call_stream_wait(struct session *session, const struct relay_request *request,
                             struct relay_answer *answer)
{
    return add_event_work(session, request, WORK_WAIT);
}

cudaError_t call_event_record(struct session *session, const struct relay_request *request,
                              struct relay_answer *answer)
{
    return add_event_work(session, request, WORK_RECORD);
}

cudaError_t call_event_create(struct session *session, const struct relay_request *request,
                              struct relay_answer *answer)
{
    if (request->flags & ~(unsigned)(cudaEventBlockingSync | cudaEventDisableTiming)) {
        return cudaErrorInvalidValue;
    }
    for (size_t slot = 0; slot < SESSION_MAX_EVENTS; slot++) {
        struct session_event *event = &session->events[slot];
        if (!event->live) {
            event->live = true;
            event->recorded = false;
            event->timing = !(request->flags & cudaEventDisableTiming);
            if (!real_event(event)) {
                event->made[event->timing] = DEVICE_CALL(session->device, event_new, event->timing);
            }
            answer->value = FIRST_HANDLE + slot;
            return cudaSuccess;
        }
    }
    return session_refuse(session, cudaErrorMemoryAllocation,
                          "Your code has more than %d events at once.", SESSION_MAX_EVENTS);
}

cudaError_t call_event_destroy(struct session *session, const struct relay_request *request,
                               struct relay_answer *answer)
{
    struct session_event *event = event_of(session, request->events[0]);
    if (!event) {
        return cudaErrorInvalidResourceHandle;
    }
    event->live = false;
    return cudaSuccess;
}

// Waits for the event's whole lane, which is at least as much.
cudaError_t call_event_synchronize(struct session *session, const struct relay_request *request,
                                   struct relay_answer *answer)
{
    const struct session_event *event = event_of(session, request->events[0]);
    if (event && event->recorded) {
        lanes_synchronize(session, 1U << event->lane);
    }
    return event ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

static bool has_happened(struct session *session, const struct session_event *event)
{
    timeline_settle(session->timeline);
    return !event->recorded || DEVICE_CALL(session->device, event_done, real_event(event), false);
}

cudaError_t call_event_query(struct session *session, const struct relay_request *request,
                             struct relay_answer *answer)
{
    const struct session_event *event = event_of(session, request->events[0]);
    if (!event) {
        return cudaErrorInvalidResourceHandle;
    }
    return has_happened(session, event) ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t call_event_elapsed(struct session *session, const struct relay_request *request,
                               struct relay_answer *answer)
{
    const struct session_event *start = event_of(session, request->events[0]);
    const struct session_event *end = event_of(session, request->events[1]);
    if (!start || !end || !start->recorded || !end->recorded || !start->timing || !end->timing) {
        return cudaErrorInvalidResourceHandle;
    }
    if (!has_happened(session, start) || !has_happened(session, end)) {
        return cudaErrorNotReady;
    }
    answer->elapsed_ms =
        (float)DEVICE_CALL(session->device, event_elapsed_ms, real_event(start), real_event(end));
    return cudaSuccess;
}
