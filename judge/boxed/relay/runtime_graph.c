// Stream capture. A graph is the list of requests that were made while capturing, and launching it
// sends them again. A timed round already hides the cost of each launch, so nothing is lost.
#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "judge/boxed/relay/relay.h"

#define GRAPH_MAX_HANDLES 256

struct node {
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

// An executable graph is a copy, which shares the nodes. Both last until the call of solve ends.
struct CUgraph_st {
    struct node *nodes;
    size_t node_count;
    struct handles streams; // the first is the origin
    struct handles events;
};

static _Thread_local struct CUgraph_st *capturing;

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

static struct node *add_node(void)
{
    capturing->nodes =
        memory_resize(capturing->nodes, capturing->node_count + 1, sizeof(struct node));
    return &capturing->nodes[capturing->node_count++];
}

static cudaError_t keep(const struct relay_request *request, const void *payload)
{
    struct node *node = add_node();
    *node = (struct node){*request, memory_new(request->payload_bytes, 1), NULL};
    if (payload) {
        memcpy(node->payload, payload, request->payload_bytes);
    }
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
    *add_node() = (struct node){{.stream = (uintptr_t)stream}, data, function};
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
    struct CUgraph_st *graph = *pGraph = TAKE(capturing);
    cudaError_t status = cudaSuccess;
    for (size_t i = 1; i < graph->streams.count && !status; i++) {
        status = cudaStreamCreateWithFlags((cudaStream_t *)&graph->streams.own[i],
                                           cudaStreamNonBlocking);
    }
    for (size_t i = 0; i < graph->events.count && !status; i++) {
        status =
            cudaEventCreateWithFlags((cudaEvent_t *)&graph->events.own[i], cudaEventDisableTiming);
    }
    return status;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                 unsigned long long flags)
{
    struct CUgraph_st *executable = memory_new(1, sizeof *executable);
    *pGraphExec = (cudaGraphExec_t)(graph ? memcpy(executable, graph, sizeof *graph) : executable);
    return flags & cudaGraphInstantiateFlagDeviceLaunch
               ? relay_refuse("graphs launched from the device")
               : relay_result(graph ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                          unsigned long long flags)
{
    return cudaGraphInstantiate(pGraphExec, graph, flags);
}

static bool uses_event(const struct relay_request *request)
{
    return request->call == RELAY_EVENT_RECORD || request->call == RELAY_STREAM_WAIT;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream)
{
    const struct CUgraph_st *graph = (const struct CUgraph_st *)graphExec;
    cudaError_t status = relay_result(graph ? cudaSuccess : cudaErrorInvalidValue);
    for (size_t i = 0; graph && !status && i < graph->node_count; i++) {
        const struct node *node = &graph->nodes[i];
        struct relay_request request = node->request;
        size_t branch = find(&graph->streams, request.stream);
        request.stream = branch ? graph->streams.own[branch] : (uintptr_t)stream;
        if (uses_event(&request)) {
            request.events[0] = graph->events.own[find(&graph->events, request.events[0])];
        }
        status =
            node->function
                ? cudaLaunchHostFunc((cudaStream_t)request.stream, node->function, node->payload)
                : relay_send(request, &(struct relay_exchange){.payload = node->payload});
    }
    return status;
}

// Any graph may take another's place, whatever its shape.
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo *resultInfo)
{
    if (!hGraphExec || !hGraph || !resultInfo) {
        return relay_result(cudaErrorInvalidValue);
    }
    *(struct CUgraph_st *)hGraphExec = *hGraph;
    *resultInfo = (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateSuccess};
    return cudaSuccess;
}

// Events are the graph's edges, and no nodes.
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *numNodes)
{
    if (nodes) {
        return relay_refuse("handles to a graph's nodes");
    }
    *numNodes = 0;
    for (size_t i = 0; graph && i < graph->node_count; i++) {
        *numNodes += !uses_event(&graph->nodes[i].request);
    }
    return relay_result(graph ? cudaSuccess : cudaErrorInvalidValue);
}

// A launch has nothing to prepare.
cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t stream)
{
    (void)stream;
    return relay_result(graphExec ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    return relay_result(graph ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec)
{
    return cudaGraphDestroy((cudaGraph_t)graphExec);
}
