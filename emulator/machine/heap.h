// The heap of device malloc. Its books lie outside device memory, where no kernel can spoil them.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/list.h"

#define HEAP_SIZE_CLASSES 24

// Pieces come in powers of two, and are counted in granules of 16 bytes.
struct heap {
    pthread_mutex_t lock;
    uint64_t start;
    uint64_t bytes;
    uint32_t next_granule;
    uint64_t live_bytes;
    uint8_t *class_at; // for each granule, 1 + the class of the live piece that starts there, or 0
    LIST(uint32_t) spare[HEAP_SIZE_CLASSES];
};

// Takes what it needs of the addresses from `start` to `end`.
void heap_init(struct heap *heap, uint64_t start, uint64_t end);
// Frees every piece, and the books.
void heap_empty(struct heap *heap);

// These two are safe from any thread. The address is 0 where the heap is full.
uint64_t heap_allocate(struct heap *heap, uint64_t bytes);
// False if no live piece starts at `address`.
MUST_USE bool heap_release(struct heap *heap, uint64_t address);
