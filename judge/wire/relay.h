// The messages by which the relay, our CUDA runtime in the runner, asks the executor for work.
// Everything in a request is hostile: submitted code can write any bytes there.
#pragma once

#include <driver_types.h>

#include "base/attributes.h"
#include "judge/wire/blas.h"
#include "judge/wire/device_info.h"
#include "judge/wire/launch.h"
#include "judge/wire/views.h"

enum relay_call {
    RELAY_RETURN,      // solve has returned
    RELAY_UNSUPPORTED, // payload: what was asked for
    RELAY_DEVICE_INFO, // answer payload: struct device_info
    RELAY_SYNCHRONIZE,
    RELAY_LIMIT_GET,      // `limit.kind`; answer: the bytes
    RELAY_LIMIT_SET,      // `limit`
    RELAY_TEXTURE_CREATE, // payload: struct texture_view; answer: the handle
    RELAY_TENSOR_MAP,     // payload: struct tensor_view; answer payload: the map
    RELAY_BLAS,           // payload: struct blas_call

    RELAY_MEMORY_INFO,    // answer: free bytes in `value`, all in `bytes`
    RELAY_ALLOCATE,       // `memory.bytes`, `memory.host`; answer: the address
    RELAY_FREE,           // `memory.to`, `memory.host`
    RELAY_COPY,           // `memory`: between places that the device can reach
    RELAY_UPLOAD,         // `memory` but for `from`; payload: the rows, end to end
    RELAY_DOWNLOAD,       // `memory` but for `to`; answer payload: the rows, end to end
    RELAY_FILL,           // `memory` but for `from`
    RELAY_VARIABLE_FIND,  // payload: its name; answer: the address, and `bytes`
    RELAY_VARIABLE_SHARE, // the same, but puts a __managed__ variable in managed memory

    RELAY_KERNEL_FIND,  // payload: its name; answer: its number; payload: struct kernel_info
    RELAY_KERNEL_GET,   // `kernel`; answer: its limit of dynamic shared memory
    RELAY_KERNEL_SET,   // `kernel`, `setting`
    RELAY_OCCUPANCY,    // `kernel`, `launch.block[0]`, `launch.shared_bytes`; answer: blocks
    RELAY_CLUSTERS_FIT, // `kernel`, `launch`; answer: the clusters that fit at once
    RELAY_CLUSTER_SIZE, // `kernel`, `launch`; answer: the most blocks that a cluster may have
    RELAY_LAUNCH,       // `kernel`, `launch`; payload: the parameters

    RELAY_STREAM_CREATE,   // `flags`, `urgent`; answer: the handle
    RELAY_STREAM_DESCRIBE, // answer: its flags in `value`, and in `bytes` whether it is urgent
    RELAY_STREAM_DESTROY,
    RELAY_STREAM_SYNCHRONIZE,
    RELAY_STREAM_QUERY,
    RELAY_STREAM_WAIT,  // `events[0]`, as in the calls below
    RELAY_EVENT_CREATE, // `flags`; answer: the handle
    RELAY_EVENT_DESTROY,
    RELAY_EVENT_RECORD,
    RELAY_EVENT_SYNCHRONIZE,
    RELAY_EVENT_QUERY,
    RELAY_EVENT_ELAPSED, // `events`; answer: `elapsed_ms`

    RELAY_QUESTION, // payload: JSON for judge/slots/questions.h; answer payload: the judge's

    RELAY_CALL_COUNT,
};

struct relay_memory {
    uint64_t to;
    uint64_t from;
    uint64_t bytes; // of a row
    uint8_t byte;
    uint8_t host;        // managed or pinned
    uint8_t synchronous; // the host waits for this one
    struct rows rows;
};

struct relay_request {
    uint32_t call;
    uint32_t payload_bytes;
    uint64_t stream; // the program's cudaStream_t
    uint32_t kernel;
    union {
        struct relay_memory memory;
        struct launch_shape launch;
        struct {
            int32_t attribute;
            int32_t value;
        } setting;
        struct {
            uint32_t kind;
            uint64_t bytes;
        } limit;
        struct {
            uint32_t flags;
            uint32_t urgent;
        };
        uint64_t events[2];
    };
};

struct relay_answer {
    cudaError_t status;
    uint64_t value;
    uint64_t bytes;
    float elapsed_ms;
};

#define RELAY_PAYLOAD_BYTES (256 * KIB)
