// What describes a kernel, a launch and a copy, as plain data that can cross between processes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define KERNEL_MAX_PARAMETERS 512
#define KERNEL_MAX_PARAMETER_BYTES 32764

struct kernel_parameter {
    uint16_t offset;
    uint16_t bytes;
};

// The runner gets a copy, to lay out arguments and answer cudaFuncGetAttributes.
struct kernel_info {
    int static_shared_bytes;
    int constant_bytes;
    int local_bytes;
    int registers;
    int max_threads;
    uint32_t parameter_bytes;
    uint32_t parameter_count;
    struct kernel_parameter parameters[KERNEL_MAX_PARAMETERS];
};

// Memory that a launch is meant to touch. The emulator enforces this; a GPU cannot.
struct region {
    uint64_t address;
    uint64_t bytes;
    uint64_t margin_bytes;
    char name[64];
    bool echoed; // its margins begin with copies of its own elements
    // These three are as in struct emulator_region.
    bool read_only;
    bool unset;
    uint32_t element_bytes;
};

// Makes a copy or a fill two-dimensional. Zeros for one run of bytes.
struct rows {
    uint32_t more; // after the first
    uint32_t to_pitch_bytes;
    uint32_t from_pitch_bytes;
};

struct launch_shape {
    uint32_t grid[3];
    uint32_t block[3];
    uint32_t cluster[3]; // zeros for none
    uint32_t shared_bytes;
    uint8_t cooperative;
    uint8_t overlaps_previous; // programmatic dependent launch
    uint8_t cluster_policy;    // an enum cudaClusterSchedulingPolicy
};

// In floating point, where three hostile factors cannot overflow.
static inline double sides_volume(const uint32_t sides[3])
{
    return (double)sides[0] * sides[1] * sides[2];
}
