// Device memory in separate allocations of the driver's, each of exactly its size. A memory checker
// knows the bounds of those, and not of what is cut from a pool. They lie where the driver likes.
#pragma once

#include "judge/boxed/device/device.h"
#include "judge/wire/control.h"

#define SEPARATE_MAX_BLOCKS 8192

struct separate {
    bool on; // cudaMalloc is served from here
    struct region blocks[SEPARATE_MAX_BLOCKS];
    size_t count;
    size_t argument_count; // they come first
};

// Frees all, and then copies each of the round's regions to a block, whose address it gives.
MUST_USE bool separate_begin(struct separate *separate, struct device *device,
                             const struct round_setup *setup, uint64_t *addresses,
                             struct error *err);
// Returns 0 where there is no room, or the blocks from here would pass `most_bytes`.
MUST_USE uint64_t separate_allocate(struct separate *separate, struct device *device,
                                    uint64_t bytes, uint64_t most_bytes);
// False where no block from separate_allocate starts there.
MUST_USE bool separate_free(struct separate *separate, struct device *device, uint64_t address);
