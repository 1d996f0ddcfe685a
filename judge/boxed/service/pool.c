#include "judge/boxed/service/pool.h"

#include <string.h>

#include "base/address_space.h"

static uint64_t footprint(uint64_t bytes)
{
    return round_up(bytes, BUFFER_ALIGNMENT) + 2 * POOL_MARGIN_BYTES;
}

static uint64_t offset_of(const struct pool *pool, const struct pool_block *block)
{
    return block->address - POOL_MARGIN_BYTES - pool->base;
}

static void forget_freed_blocks(struct pool *pool)
{
    size_t kept = 0;
    for (size_t i = 0; i < pool->count; i++) {
        if (pool->blocks[i].live) {
            pool->blocks[kept++] = pool->blocks[i];
        }
    }
    pool->count = kept;
}

static struct pool_block *insert(struct pool *pool, size_t index, uint64_t offset, uint64_t bytes)
{
    struct pool_block *block = &pool->blocks[index];
    memmove(block + 1, block, (pool->count++ - index) * sizeof *block);
    *block = (struct pool_block){.address = pool->base + offset + POOL_MARGIN_BYTES,
                                 .bytes = bytes,
                                 .guarded = offset >= pool->touched_bytes};
    if (offset + footprint(bytes) > pool->touched_bytes) {
        pool->touched_bytes = offset + footprint(bytes);
    }
    return block;
}

static struct pool_block *first_fit(struct pool *pool, uint64_t bytes)
{
    forget_freed_blocks(pool);
    uint64_t offset = 0;
    for (size_t i = 0; i <= pool->count && pool->count < POOL_MAX_BLOCKS; i++) {
        uint64_t end = i < pool->count ? offset_of(pool, &pool->blocks[i]) : pool->capacity_bytes;
        if (end - offset >= footprint(bytes)) {
            return insert(pool, i, offset, bytes);
        }
        offset = i < pool->count ? end + footprint(pool->blocks[i].bytes) : end;
    }
    return NULL;
}

static struct pool_block *place(struct pool *pool, uint64_t bytes)
{
    for (size_t i = 0; i < pool->count; i++) {
        if (!pool->blocks[i].live && pool->blocks[i].bytes == bytes) {
            return &pool->blocks[i];
        }
    }
    if (pool->count < POOL_MAX_BLOCKS &&
        footprint(bytes) <= pool->capacity_bytes - pool->touched_bytes) {
        return insert(pool, pool->count, pool->touched_bytes, bytes);
    }
    return first_fit(pool, bytes);
}

uint64_t pool_allocate(struct pool *pool, uint64_t bytes)
{
    struct pool_block *block = bytes <= pool->capacity_bytes ? place(pool, bytes) : NULL;
    if (!block) {
        return 0;
    }
    block->live = true;
    pool->live_bytes += bytes;
    return block->address;
}

bool pool_free(struct pool *pool, uint64_t address)
{
    for (size_t i = 0; i < pool->count; i++) {
        if (pool->blocks[i].live && pool->blocks[i].address == address) {
            pool->blocks[i].live = false;
            pool->live_bytes -= pool->blocks[i].bytes;
            return true;
        }
    }
    return false;
}

void pool_empty(struct pool *pool)
{
    pool->count = 0;
    pool->touched_bytes = 0;
    pool->live_bytes = 0;
}
