// Stream capture. A capture is the list of requests that were made while capturing, and replaying
// it sends them again. A timed round already hides the cost of each launch, so nothing is lost.
#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

#include "base/list.h"
#include "judge/boxed/relay/graph.h"
#include "judge/boxed/relay/relay.h"

#define GRAPH_MAX_HANDLES 256

struct step {
    struct relay_request request;
    void *payload;
    cudaHostFn_t function; // where set, it is called on the request's stream, with the payload
};

// The program's streams or events that a capture has met, and the graph's own in their place.
struct handles {
    uint64_t theirs[GRAPH_MAX_HANDLES];
    uint64_t own[GRAPH_MAX_HANDLES];
    size_t count;
};

struct capture {
    LIST(struct step) steps;
    struct handles streams; // the first is the origin
    struct handles events;
};

static _Thread_local struct capture *capturing;

// Its index, or the count.
static size_t find(const struct handles *handles, uint64_t handle)
{
    size_t index = 0;
    while (index < handles->count && handles->theirs[index] != handle) {
        index++;
    }
    return index;
}

static bool holds(const struct handles *handles, uint64_t handle)
{
    return find(handles, handle) < handles->count;
}

static cudaError_t add(struct handles *handles, uint64_t handle)
{
    if (holds(handles, handle)) {
        return cudaSuccess;
    }
    if (handles->count == GRAPH_MAX_HANDLES) {
        return relay_refuse("a captured graph with more than 256 streams or events");
    }
    handles->theirs[handles->count++] = handle;
    return cudaSuccess;
}

static cudaError_t keep(const struct relay_request *request, const void *payload)
{
    struct step step = {*request, memory_new(request->payload_bytes, 1), NULL};
    if (payload) {
        memcpy(step.payload, payload, request->payload_bytes);
    }
    LIST_ADD(capturing->steps, step);
    return cudaSuccess;
}

bool relay_capture(const struct relay_request *request, const void *payload, cudaError_t *status)
{
    if (!capturing) {
        return false;
    }
    // A stream that waits for a captured event joins the capture.
    if (request->call == RELAY_STREAM_WAIT && holds(&capturing->events, request->events[0])) {
        *status = add(&capturing->streams, request->stream) ?: keep(request, NULL);
        return true;
    }
    if (!holds(&capturing->streams, request->stream) || request->call == RELAY_STREAM_DESCRIBE) {
        return false;
    }
    switch (request->call) {
    case RELAY_LAUNCH:
    case RELAY_COPY:
    case RELAY_FILL:
        *status = keep(request, payload);
        break;
    case RELAY_EVENT_RECORD:
        *status = add(&capturing->events, request->events[0]) ?: keep(request, NULL);
        break;
    case RELAY_FREE:
        // Each launch of the graph uses the memory again.
        *status = cudaSuccess;
        break;
    case RELAY_UPLOAD:
    case RELAY_DOWNLOAD:
        *status = relay_refuse("captured copies of pageable memory; use cudaMallocHost");
        break;
    default:
        *status = cudaErrorStreamCaptureUnsupported;
    }
    return true;
}

bool relay_capture_function(cudaStream_t stream, cudaHostFn_t function, void *data)
{
    if (!capturing || !holds(&capturing->streams, (uintptr_t)stream)) {
        return false;
    }
    LIST_ADD(capturing->steps, (struct step){{.stream = (uintptr_t)stream}, data, function});
    return true;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    (void)mode;
    if (stream == NULL || stream == cudaStreamLegacy) {
        return relay_result(cudaErrorStreamCaptureUnsupported);
    }
    if (capturing) {
        return relay_refuse("two captures at once on one thread");
    }
    capturing = memory_new(1, sizeof *capturing);
    return add(&capturing->streams, (uintptr_t)stream);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *pCaptureStatus)
{
    *pCaptureStatus = capturing && holds(&capturing->streams, (uintptr_t)stream)
                          ? cudaStreamCaptureStatusActive
                          : cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph)
{
    if (!capturing || capturing->streams.theirs[0] != (uintptr_t)stream) {
        return relay_result(capturing ? cudaErrorStreamCaptureUnmatched : cudaErrorIllegalState);
    }
    struct capture *capture = TAKE(capturing);
    *pGraph = graph_of_capture(capture);
    cudaError_t status = cudaSuccess;
    for (size_t i = 1; i < capture->streams.count && !status; i++) {
        status = cudaStreamCreateWithFlags((cudaStream_t *)&capture->streams.own[i],
                                           cudaStreamNonBlocking);
    }
    for (size_t i = 0; i < capture->events.count && !status; i++) {
        status = cudaEventCreateWithFlags((cudaEvent_t *)&capture->events.own[i],
                                          cudaEventDisableTiming);
    }
    return status;
}

cudaError_t capture_launch(const struct cudaKernelNodeParams *launch, struct capture **capture)
{
    struct capture *outer = capturing;
    *capture = capturing = memory_new(1, sizeof *capturing);
    cudaError_t status =
        add(&capturing->streams, (uintptr_t)cudaStreamPerThread)
            ?: cudaLaunchKernel(launch->func, launch->gridDim, launch->blockDim,
                                launch->kernelParams, launch->sharedMemBytes, cudaStreamPerThread);
    capturing = outer;
    return status;
}

static bool uses_event(const struct relay_request *request)
{
    return request->call == RELAY_EVENT_RECORD || request->call == RELAY_STREAM_WAIT;
}

cudaError_t capture_replay(const struct capture *capture, cudaStream_t stream)
{
    cudaError_t status = cudaSuccess;
    for (size_t i = 0; !status && i < capture->steps.count; i++) {
        const struct step *step = &capture->steps.items[i];
        struct relay_request request = step->request;
        size_t branch = find(&capture->streams, request.stream);
        request.stream = branch ? capture->streams.own[branch] : (uintptr_t)stream;
        if (uses_event(&request)) {
            request.events[0] = capture->events.own[find(&capture->events, request.events[0])];
        }
        status =
            step->function
                ? cudaLaunchHostFunc((cudaStream_t)request.stream, step->function, step->payload)
                : relay_send(request, &(struct relay_exchange){.payload = step->payload});
    }
    return status;
}

// Events are a graph's edges, and no nodes.
size_t capture_count_nodes(const struct capture *capture)
{
    size_t count = 0;
    for (size_t i = 0; i < capture->steps.count; i++) {
        count += !uses_event(&capture->steps.items[i].request);
    }
    return count;
}
