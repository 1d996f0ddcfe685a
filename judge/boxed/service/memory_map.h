// The memory that a round may use: its arguments, what it allocates, and the margins of each.
#pragma once

#include "judge/boxed/service/pool.h"
#include "judge/boxed/service/separate.h"
#include "judge/wire/control.h"

#define TRANSFER_BYTES (8 * MIB)

enum heap_kind {
    HEAP_DEVICE, // cudaMalloc
    HEAP_HOST,   // managed and pinned
    HEAP_COUNT,
};

struct heap {
    struct pool pool;
    uint64_t backed_bytes; // mapped or registered, and poisoned
};

struct memory_map {
    struct device *device;
    int host_shared_fd;
    char *transfer; // TRANSFER_BYTES of registered host memory, the executor's own
    struct heap heaps[HEAP_COUNT];
    uint32_t poison; // what the heaps hold where nothing has written
    bool for_torch;  // messages then say that it made the allocations
    struct separate separate;
    struct region arguments[ROUND_MAX_REGIONS];
    size_t argument_count;
    struct region *regions; // of the arguments and live blocks, made when asked for
    size_t region_count;
};

MUST_USE bool memory_map_init(struct memory_map *map, struct device *device, int host_shared_fd,
                              struct error *err);

// Wipes and empties the heaps, and poisons the arguments' margins.
void memory_map_begin(struct memory_map *map, const struct round_setup *setup);

// Returns 0 where there is no room.
MUST_USE uint64_t memory_map_allocate(struct memory_map *map, enum heap_kind kind, uint64_t bytes);
MUST_USE bool memory_map_free(struct memory_map *map, uint64_t address);
// Whether the host has memory in which it could see the device's work.
bool memory_map_is_observable(const struct memory_map *map);

// Sorted by address; valid until the map changes.
const struct region *memory_map_regions(struct memory_map *map, size_t *count);
// The region that holds the address, in its margins or between them; or NULL.
const struct region *memory_map_find(struct memory_map *map, uint64_t address);

// Once the device is idle. True where a margin was written, with a sentence that says whose.
MUST_USE bool memory_map_find_damage(struct memory_map *map, char *message, size_t message_bytes);
