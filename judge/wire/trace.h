// What a traced round did on the device, as plain data that leaves the executor.
#pragma once

#include "judge/wire/launch.h"

// The streams that an executor has, of which a span names one.
#define LANE_COUNT 32

#define TRACE_MAX_KERNELS 32
#define TRACE_MAX_SPANS 256
#define TRACE_NAME_BYTES 4096

enum span_kind {
    SPAN_LAUNCH,
    SPAN_FILL,
    SPAN_COPY,
    SPAN_UPLOAD,
    SPAN_DOWNLOAD,
    SPAN_KINDS,
};

struct traced_kernel {
    char name[TRACE_NAME_BYTES]; // mangled
    uint32_t launches;
    struct launch_shape largest; // by its threads
};

struct span {
    uint32_t kind;
    uint32_t lane;
    uint32_t kernel; // of a launch
    uint32_t late;   // issued while the clock ran, so the device may have waited for the host
    uint64_t amount; // a launch's blocks, or else bytes
    int64_t start_ns;
    int64_t end_ns;
};

struct trace {
    uint32_t kernel_count;
    uint32_t span_count; // none in an untimed round
    uint32_t spans_left_out;
    struct traced_kernel kernels[TRACE_MAX_KERNELS];
    struct span spans[TRACE_MAX_SPANS];
};
