// What the emulator's meter counts in one call of solve, for the modelled cost. Plain data with no
// pointers, so that it can leave the executor's box. Sectors are of 32 bytes.
#pragma once

#include <stdint.h>

// A kernel's first few launches are a step each, and a later one joins the last of those if
// its blocks are of the same size.
#define WORKLOAD_STEPS_OF_A_KERNEL 4
// Further launches join the last step.
#define WORKLOAD_MAX_STEPS 256

// An H100's, which the host code is shown except while work is counted.
#define WORKLOAD_MULTIPROCESSORS 132

enum work_count {
    COUNT_ISSUE_SLOTS, // a warp's instructions, as ptxas would expand or drop them
    COUNT_SPECIAL,     // those for the special function unit
    COUNT_DOUBLE,      // those in double precision
    COUNT_TENSOR,      // multiply-adds on the tensor cores, as their equal in half precision
    COUNT_L1_PASSES,   // wavefronts of shared and local memory, lines of global memory, shuffles
    COUNT_L2_SECTORS,  // a store counts as all those of its line
    COUNT_DRAM_SECTORS,
    COUNT_ATOMIC_QUEUE, // turns at the busiest line of global memory
    COUNT_WARP_CYCLES,  // for which warps are resident, if they wait for nothing but their operands
    COUNT_KINDS,
};

struct workload_step {
    uint32_t kernel; // its place in the module
    uint32_t launches;
    uint64_t blocks; // of all the launches
    // Of one block, in the last launch:
    uint32_t warps;
    uint32_t resident_blocks; // on a multiprocessor, by its threads, registers and shared memory
    uint64_t requested_sectors;
    uint64_t counts[COUNT_KINDS];
};

struct workload {
    uint32_t step_count;
    struct workload_step steps[WORKLOAD_MAX_STEPS];
    uint64_t refused_launches; // in a rehearsal, for their shapes
    uint64_t transfers;        // copies and fills
    uint64_t read_backs;       // the copies to the host
    uint64_t device_bytes;     // that transfers read or write in device memory
    // By copies, and by kernels in managed or pinned memory:
    uint64_t to_host_bytes;
    uint64_t from_host_bytes;
};
