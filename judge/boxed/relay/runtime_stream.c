// The runtime's functions for streams and events. A handle is the executor's number for one.
#include <cuda_runtime_api.h>

#include "judge/boxed/relay/relay.h"

static cudaError_t send(enum relay_call call, cudaStream_t stream, cudaEvent_t event)
{
    return relay_send((struct relay_request){.call = call,
                                             .stream = (uintptr_t)stream,
                                             .events = {(uintptr_t)event}},
                      NULL);
}

static cudaError_t create(enum relay_call call, unsigned flags, bool urgent, void **handle)
{
    if (!handle) {
        return relay_result(cudaErrorInvalidValue);
    }
    struct relay_exchange exchange = {0};
    cudaError_t status = relay_send(
        (struct relay_request){.call = call, .flags = flags, .urgent = urgent}, &exchange);
    *handle = (void *)exchange.answer.value;
    return status;
}

cudaError_t cudaStreamCreate(cudaStream_t *pStream)
{
    return cudaStreamCreateWithFlags(pStream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned int flags)
{
    return cudaStreamCreateWithPriority(pStream, flags, 0);
}

// There are two priorities, and a request is clamped to them as CUDA does.
cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority)
{
    if (leastPriority) {
        *leastPriority = 0;
    }
    if (greatestPriority) {
        *greatestPriority = -1;
    }
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned int flags, int priority)
{
    return create(RELAY_STREAM_CREATE, flags, priority < 0, (void **)pStream);
}

static cudaError_t describe(cudaStream_t stream, struct relay_answer *answer)
{
    struct relay_exchange exchange = {0};
    cudaError_t status = relay_send(
        (struct relay_request){.call = RELAY_STREAM_DESCRIBE, .stream = (uintptr_t)stream},
        &exchange);
    *answer = exchange.answer;
    return status;
}

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned int *flags)
{
    struct relay_answer answer;
    cudaError_t status = describe(hStream, &answer);
    *flags = answer.value;
    return status;
}

cudaError_t cudaStreamGetPriority(cudaStream_t hStream, int *priority)
{
    struct relay_answer answer;
    cudaError_t status = describe(hStream, &answer);
    *priority = answer.bytes ? -1 : 0;
    return status;
}

// A host function runs on the thread that enqueues it, once the stream has caught up. It can see
// the device only as any host code can after a sync, so the clock treats it no differently.
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData)
{
    if (!fn) {
        return relay_result(cudaErrorInvalidValue);
    }
    if (relay_capture_function(stream, fn, userData)) {
        return cudaSuccess;
    }
    cudaError_t status = cudaStreamSynchronize(stream);
    if (status == cudaSuccess) {
        fn(userData);
    }
    return status;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned int flags)
{
    if (!callback || flags) {
        return relay_result(cudaErrorInvalidValue);
    }
    cudaError_t status = cudaStreamSynchronize(stream);
    if (status == cudaErrorInvalidResourceHandle || status == cudaErrorStreamCaptureUnsupported) {
        return status;
    }
    callback(stream, status, userData);
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return send(RELAY_STREAM_DESTROY, stream, NULL);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return send(RELAY_STREAM_SYNCHRONIZE, stream, NULL);
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return send(RELAY_STREAM_QUERY, stream, NULL);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags)
{
    return flags ? relay_result(cudaErrorInvalidValue) : send(RELAY_STREAM_WAIT, stream, event);
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags)
{
    return create(RELAY_EVENT_CREATE, flags, false, (void **)event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return send(RELAY_EVENT_DESTROY, NULL, event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return send(RELAY_EVENT_RECORD, stream, event);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned int flags)
{
    return flags ? relay_refuse("external events in captured graphs")
                 : cudaEventRecord(event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return send(RELAY_EVENT_SYNCHRONIZE, NULL, event);
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return send(RELAY_EVENT_QUERY, NULL, event);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    struct relay_exchange exchange = {0};
    cudaError_t status =
        relay_send((struct relay_request){.call = RELAY_EVENT_ELAPSED,
                                          .events = {(uintptr_t)start, (uintptr_t)end}},
                   &exchange);
    *ms = exchange.answer.elapsed_ms;
    return status;
}
