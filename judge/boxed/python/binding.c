// python-relay.so: what warpjudge/relay.py needs besides the CUDA runtime, which is in it too.
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "judge/boxed/relay/relay.h"
#include "judge/boxed/runner/calls.h"

#define WARP_THREADS 32

// Only Python calls these.
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

void python_await_call(void)
{
    // The arguments come with their shapes, as the answer to a question.
    calls_await(&(struct call_request){0});
    errno = 0;
}

void python_finish_call(void)
{
    calls_finish();
    _exit(0);
}

const char *python_ask(const char *question)
{
    static char answer[RELAY_PAYLOAD_BYTES];
    struct relay_exchange exchange = {.answer_payload = answer,
                                      .answer_payload_bytes = sizeof answer};
    if (relay_send_name(RELAY_QUESTION, question, &exchange) != cudaSuccess) {
        _exit(1);
    }
    return answer;
}

// Fills `found` with the kernel's number, registers, local bytes, parameter bytes and parameter
// count, and then each parameter's offset.
cudaError_t python_find_kernel(const char *name, int shared_bytes, int *found)
{
    struct kernel_info info;
    struct relay_exchange exchange = {.answer_payload = &info, .answer_payload_bytes = sizeof info};
    cudaError_t status = relay_send_name(RELAY_KERNEL_FIND, name, &exchange);
    if (status != cudaSuccess) {
        return status;
    }
    *found++ = (int)exchange.answer.value;
    *found++ = info.registers;
    *found++ = info.local_bytes;
    *found++ = (int)info.parameter_bytes;
    *found++ = (int)info.parameter_count;
    for (size_t i = 0; i < info.parameter_count; i++) {
        found[i] = info.parameters[i].offset;
    }
    return relay_send(
        (struct relay_request){
            .call = RELAY_KERNEL_SET,
            .kernel = exchange.answer.value,
            .setting = {cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes}},
        NULL);
}

cudaError_t python_launch(uint32_t kernel, uint32_t x, uint32_t y, uint32_t z, uint32_t warps,
                          uint32_t cluster_x, uint32_t cluster_y, uint32_t cluster_z,
                          uint32_t shared_bytes, uint32_t cooperative, uint32_t overlaps_previous,
                          const char *parameters, uint32_t parameter_bytes)
{
    struct launch_shape shape = {.grid = {x * cluster_x, y * cluster_y, z * cluster_z},
                                 .block = {warps * WARP_THREADS, 1, 1},
                                 .shared_bytes = shared_bytes,
                                 .cooperative = cooperative,
                                 .overlaps_previous = overlaps_previous};
    if (cluster_x * cluster_y * cluster_z > 1) {
        memcpy(shape.cluster, (uint32_t[]){cluster_x, cluster_y, cluster_z}, sizeof shape.cluster);
    }
    return relay_send((struct relay_request){.call = RELAY_LAUNCH,
                                             .payload_bytes = parameter_bytes,
                                             .kernel = kernel,
                                             .launch = shape},
                      &(struct relay_exchange){.payload = parameters});
}
