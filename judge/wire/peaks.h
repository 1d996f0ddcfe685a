// The most that a device can do in a second. Both C and CUDA C++ include this.
#pragma once

#include <stdint.h>

enum peak {
    PEAK_MEMORY, // in bytes; the rest are in operations
    PEAK_FP64,
    PEAK_FP32,
    PEAK_TENSOR_FP16,
    PEAK_TENSOR_8BIT,
    PEAK_COUNT,
};

struct peaks {
    double per_s[PEAK_COUNT]; // 0 for what the device lacks
};

#define PEAK_THREADS 256

struct peak_task {
    uint64_t memory;
    uint64_t bytes;
    uint64_t work; // the address of a double
    uint32_t repeats;
};
