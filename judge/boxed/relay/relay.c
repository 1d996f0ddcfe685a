#include "judge/boxed/relay/relay.h"

#include <cuda_runtime_api.h>
#include <pthread.h>
#include <string.h>

static struct mailbox *shared;
static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local cudaError_t last_error;

bool relay_memory_is_separate(void)
{
    return shared->separate;
}

void relay_start(struct mailbox *mailbox)
{
    shared = mailbox;
}

void relay_return(void)
{
    relay_send((struct relay_request){.call = RELAY_RETURN}, NULL);
}

cudaError_t relay_result(cudaError_t status)
{
    if (status != cudaSuccess && status != cudaErrorNotReady) {
        last_error = status;
    }
    return status;
}

cudaError_t relay_send(struct relay_request request, struct relay_exchange *exchange)
{
    cudaError_t captured = cudaSuccess;
    if (relay_capture(&request, exchange ? exchange->payload : NULL, &captured)) {
        return relay_result(captured);
    }
    pthread_mutex_lock(&one_at_a_time);
    shared->request = request;
    if (exchange && request.payload_bytes) {
        memcpy(shared->payload, exchange->payload, request.payload_bytes);
    }
    mailbox_pass(shared, SIDE_EXECUTOR);
    mailbox_await(shared, SIDE_RUNNER, 0);
    struct relay_answer answer = shared->answer;
    if (exchange) {
        exchange->answer = answer;
        if (answer.status == cudaSuccess && exchange->answer_payload_bytes) {
            memcpy(exchange->answer_payload, shared->payload, exchange->answer_payload_bytes);
        }
    }
    pthread_mutex_unlock(&one_at_a_time);
    return relay_result(answer.status);
}

cudaError_t relay_send_name(enum relay_call call, const char *name, struct relay_exchange *exchange)
{
    exchange->payload = name;
    return relay_send(
        (struct relay_request){.call = call, .payload_bytes = strnlen(name, RELAY_PAYLOAD_BYTES)},
        exchange);
}

cudaError_t relay_refuse(const char *what)
{
    return relay_send_name(RELAY_UNSUPPORTED, what, &(struct relay_exchange){0});
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

cudaError_t cudaPeekAtLastError(void)
{
    return last_error;
}
