// The relay: the CUDA runtime that submissions link. It holds no device, and turns each call into a
// message. It runs beside submitted code, so nothing depends on its being honest.
//
// Its state is global, as the runtime's is, and lasts for one call of solve.
#pragma once

#include "judge/wire/mailbox.h"

// For the runner.
void relay_start(struct mailbox *mailbox);
// Whether device memory may lie outside the range that is reserved for it.
bool relay_memory_is_separate(void);
void relay_return(void);

// The rest is for the files that define the runtime's functions.

// Records a failure for cudaGetLastError, and returns it.
cudaError_t relay_result(cudaError_t status);

struct relay_exchange {
    const void *payload; // request.payload_bytes of it
    void *answer_payload;
    size_t answer_payload_bytes;
    struct relay_answer answer;
};

// One round trip, from any thread; the status goes through relay_result. `exchange` may be NULL.
cudaError_t relay_send(struct relay_request request, struct relay_exchange *exchange);
// The same, with a name as the payload.
cudaError_t relay_send_name(enum relay_call call, const char *name,
                            struct relay_exchange *exchange);
// Ends the submission as `unsupported`, naming `what`.
cudaError_t relay_refuse(const char *what);

// Whether a stream capture has taken the request, which is then not sent.
bool relay_capture(const struct relay_request *request, const void *payload, cudaError_t *status);
// Whether it has taken the call of a host function, which is then not made.
bool relay_capture_function(cudaStream_t stream, cudaHostFn_t function, void *data);

// What cudaDeviceSetCacheConfig asked for.
enum cudaFuncCache relay_cache_preference(void);
const struct device_info *relay_device_info(void);

// What nvcc's generated code registered, by the address of its host-side stand-in.
struct relay_symbol {
    const void *host;
    const char *name;
    bool found;     // the members below are filled on first use
    uint64_t value; // a kernel's number, or a variable's address
    uint64_t bytes;
    struct kernel_info *kernel;
    bool has_own_carveout;
    enum cudaFuncCache device_preference; // the last that the kernel has taken on
};

// NULL where there is none.
struct relay_symbol *relay_kernel_find(const void *host);
struct relay_symbol *relay_variable_find(const void *host);
// Whether the device, and not only the host, can reach the address.
bool relay_is_on_device(const void *pointer);

// Whether cudaHostRegister covers the address.
bool relay_is_registered(const void *pointer);
