// Hands out addresses for cudaMalloc and its kin. It only keeps accounts, and touches no memory.
//
// A new block goes on untouched ground, so that its margins hold poison and a write there shows. A
// freed block is used again for one of the same size, or when untouched ground has run out.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/attributes.h"

#define POOL_MARGIN_BYTES (4 * KIB)
#define POOL_MAX_BLOCKS 8192

struct pool_block {
    uint64_t address;
    uint64_t bytes;
    bool live;
    bool guarded; // its margins were never part of another block
};

struct pool {
    uint64_t base;
    uint64_t capacity_bytes;
    uint64_t touched_bytes; // from the base, with margins
    uint64_t live_bytes;
    struct pool_block blocks[POOL_MAX_BLOCKS]; // sorted by address
    size_t count;
};

// Returns 0 where there is no room. `bytes` is not 0.
MUST_USE uint64_t pool_allocate(struct pool *pool, uint64_t bytes);
// False where no live block starts there.
MUST_USE bool pool_free(struct pool *pool, uint64_t address);
void pool_empty(struct pool *pool);
