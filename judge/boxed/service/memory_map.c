#include "judge/boxed/service/memory_map.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "base/address_space.h"
#include "base/memory.h"

#define SCRATCH_BYTES (4 * GIB)
#define ECHO_BYTES 256

bool memory_map_init(struct memory_map *map, struct device *device, int host_shared_fd,
                     struct error *err)
{
    map->device = device;
    map->host_shared_fd = host_shared_fd;
    map->heaps[HEAP_DEVICE].pool.base = SCRATCH_BASE;
    map->heaps[HEAP_DEVICE].pool.capacity_bytes =
        device->info.emulated ? device->info.memory_bytes : SCRATCH_BYTES;
    map->heaps[HEAP_HOST].pool.base = HOST_SHARED_BASE;
    map->heaps[HEAP_HOST].pool.capacity_bytes = HOST_SHARED_BYTES;
    map->transfer =
        mmap(NULL, TRANSFER_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (map->transfer == MAP_FAILED) {
        return error_errno(err, "cannot map the transfer buffer");
    }
    DEVICE_CALL(device, host_register, map->transfer, TRANSFER_BYTES);
    return device_finish(device, err);
}

static void forget_regions(struct memory_map *map)
{
    free(TAKE(map->regions));
}

// Each argument's margins hold a poison of their own, so that copying one to another shows too.
static uint32_t margin_word(const struct memory_map *map, size_t argument)
{
    return (map->poison & 0xFFFFFF00) | (0x81 + argument);
}

// A count or a search passes over poison, but not over an element that looks like the others.
static size_t echo_bytes(const struct region *region)
{
    return region->echoed ? MIN(region->bytes, ECHO_BYTES) : 0;
}

static void fill_margins(struct memory_map *map, const struct region *region, uint32_t word)
{
    uint64_t start = region->address;
    uint64_t end = start + region->bytes;
    size_t echo = echo_bytes(region);
    DEVICE_CALL(map->device, fill, start - region->margin_bytes, word, region->margin_bytes, NULL);
    DEVICE_CALL(map->device, fill, end, word, region->margin_bytes, NULL);
    if (echo) {
        DEVICE_CALL(map->device, copy, start - echo, end - echo, echo, NULL);
        DEVICE_CALL(map->device, copy, end, start, echo, NULL);
    }
}

void memory_map_begin(struct memory_map *map, const struct round_setup *setup)
{
    uint32_t last_poison = map->poison;
    map->poison = setup->poison ?: POISON_WORD;
    for (struct heap *heap = map->heaps; heap < map->heaps + HEAP_COUNT; heap++) {
        // The runner can write to all of the host heap, so all of it is wiped.
        bool whole = heap == &map->heaps[HEAP_HOST] || map->poison != last_poison;
        uint64_t bytes = whole ? heap->backed_bytes : heap->pool.touched_bytes;
        if (bytes) {
            DEVICE_CALL(map->device, fill, heap->pool.base, map->poison, bytes, NULL);
        }
        pool_empty(&heap->pool);
    }
    uint64_t backed_bytes = map->heaps[HEAP_HOST].backed_bytes;
    if (backed_bytes < HOST_SHARED_BYTES &&
        fallocate(map->host_shared_fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                  (off_t)backed_bytes, (off_t)(HOST_SHARED_BYTES - backed_bytes)) != 0) {
        device_fail(map->device, cudaErrorUnknown, "Managed memory cannot be wiped.");
    }
    map->argument_count = setup->region_count;
    for (size_t i = 0; i < map->argument_count; i++) {
        map->arguments[i] = setup->regions[i];
        fill_margins(map, &map->arguments[i], margin_word(map, i));
    }
    forget_regions(map);
}

// The untimed first round of a size does the growing, so a timed one seldom comes here.
static bool back_heap(struct memory_map *map, enum heap_kind kind)
{
    struct device *device = map->device;
    struct heap *heap = &map->heaps[kind];
    if (heap->pool.touched_bytes <= heap->backed_bytes) {
        return true;
    }
    uint64_t wanted = round_up(heap->pool.touched_bytes, DEVICE_PAGE_BYTES);
    uint64_t from = heap->pool.base + heap->backed_bytes;
    if (kind == HEAP_HOST) {
        // A copy may not span two registrations, so there is one, made again larger.
        DEVICE_CALL(device, synchronize);
        if (heap->backed_bytes) {
            DEVICE_CALL(device, host_unregister, (void *)heap->pool.base);
        }
        DEVICE_CALL(device, host_register, (void *)heap->pool.base, wanted);
    } else if (!DEVICE_CALL(device, memory_create, from, wanted - heap->backed_bytes, NULL)) {
        return false;
    }
    DEVICE_CALL(device, fill, from, map->poison, wanted - heap->backed_bytes, NULL);
    DEVICE_CALL(device, synchronize);
    heap->backed_bytes = wanted;
    return true;
}

uint64_t memory_map_allocate(struct memory_map *map, enum heap_kind kind, uint64_t bytes)
{
    struct pool *pool = &map->heaps[kind].pool;
    if (kind == HEAP_DEVICE && map->separate.on) {
        forget_regions(map);
        return separate_allocate(&map->separate, map->device, bytes, pool->capacity_bytes);
    }
    uint64_t touched_bytes = pool->touched_bytes;
    uint64_t address = pool_allocate(pool, bytes);
    if (address && !back_heap(map, kind)) {
        // Only the last block can reach past what is backed.
        pool->count--;
        pool->live_bytes -= bytes;
        pool->touched_bytes = touched_bytes;
        return 0;
    }
    forget_regions(map);
    return address;
}

bool memory_map_free(struct memory_map *map, uint64_t address)
{
    forget_regions(map);
    return separate_free(&map->separate, map->device, address) ||
           pool_free(&map->heaps[address_is_host_shared(address) ? HEAP_HOST : HEAP_DEVICE].pool,
                     address);
}

bool memory_map_is_observable(const struct memory_map *map)
{
    return map->heaps[HEAP_HOST].pool.live_bytes > 0;
}

static struct region region_of(const struct memory_map *map, const struct pool_block *block)
{
    struct region region = {block->address, block->bytes, POOL_MARGIN_BYTES,
                            .unset = address_is_device(block->address)};
    snprintf(region.name, sizeof region.name, "the %" PRIu64 " bytes %s", block->bytes,
             !address_is_device(block->address) ? "of managed or pinned memory"
             : map->for_torch                   ? "from torch"
                                                : "from cudaMalloc");
    return region;
}

static int by_address(const void *left, const void *right)
{
    uint64_t a = ((const struct region *)left)->address;
    uint64_t b = ((const struct region *)right)->address;
    return (a > b) - (a < b);
}

const struct region *memory_map_regions(struct memory_map *map, size_t *count)
{
    if (!map->regions) {
        map->regions = memory_new(map->argument_count + map->heaps[HEAP_DEVICE].pool.count +
                                      map->heaps[HEAP_HOST].pool.count + map->separate.count,
                                  sizeof *map->regions);
        memcpy(map->regions, map->arguments, map->argument_count * sizeof *map->regions);
        map->region_count = map->argument_count;
        for (size_t i = 0; i < map->separate.count; i++) {
            map->regions[map->region_count++] = map->separate.blocks[i];
        }
        for (const struct heap *heap = map->heaps; heap < map->heaps + HEAP_COUNT; heap++) {
            for (size_t i = 0; i < heap->pool.count; i++) {
                if (heap->pool.blocks[i].live) {
                    map->regions[map->region_count++] = region_of(map, &heap->pool.blocks[i]);
                }
            }
        }
        qsort(map->regions, map->region_count, sizeof *map->regions, by_address);
    }
    *count = map->region_count;
    return map->regions;
}

static int locate(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const struct region *region = item;
    return address < region->address - region->margin_bytes
               ? -1
               : address >= region->address + region->bytes + region->margin_bytes;
}

const struct region *memory_map_find(struct memory_map *map, uint64_t address)
{
    size_t count = 0;
    const struct region *regions = memory_map_regions(map, &count);
    return bsearch(&address, regions, count, sizeof *regions, locate);
}

// The offset of the first byte that is not the word's, or `bytes`.
static size_t first_change(const uint8_t *copy, uint64_t address, size_t bytes, uint32_t word)
{
    size_t offset = 0;
    while (offset < bytes && copy[offset] == (uint8_t)(word >> (address + offset) % 4 * 8)) {
        if (++offset == 4 && memcmp(copy, copy + 4, bytes - 4) == 0) {
            return bytes;
        }
    }
    return offset;
}

static bool margins_damaged(struct memory_map *map, const struct region *region, uint32_t word,
                            char *message, size_t message_bytes)
{
    size_t echo = echo_bytes(region);
    size_t bytes = region->margin_bytes - echo;
    uint64_t before = region->address - region->margin_bytes;
    uint64_t after = region->address + region->bytes + echo;
    uint8_t *copy = (uint8_t *)map->transfer;
    DEVICE_CALL(map->device, copy, (uintptr_t)copy, after, bytes, NULL);
    DEVICE_CALL(map->device, copy, (uintptr_t)copy + bytes, before, bytes, NULL);
    if (!DEVICE_CALL(map->device, stream_done, NULL, true)) {
        return false;
    }
    size_t past = first_change(copy, after, bytes, word);
    size_t ahead = first_change(copy + bytes, before, bytes, word);
    int64_t offset =
        past < bytes ? (int64_t)(region->bytes + echo + past) : -(int64_t)(bytes + echo - ahead);
    int64_t unit = region->element_bytes;
    if ((past < bytes || ahead < bytes) && unit) {
        snprintf(message, message_bytes,
                 "Your code wrote %s[%" PRId64 "], but %s has %" PRId64 " elements.", region->name,
                 (offset < 0 ? offset - unit + 1 : offset) / unit, region->name,
                 (int64_t)region->bytes / unit);
    } else if (past < bytes || ahead < bytes) {
        snprintf(message, message_bytes, "Your code wrote %s of %s, at byte %" PRId64 ".",
                 offset < 0 ? "before the start" : "past the end", region->name, offset);
    }
    return past < bytes || ahead < bytes;
}

bool memory_map_find_damage(struct memory_map *map, char *message, size_t message_bytes)
{
    for (size_t i = 0; i < map->argument_count; i++) {
        if (margins_damaged(map, &map->arguments[i], margin_word(map, i), message, message_bytes)) {
            return true;
        }
    }
    for (const struct heap *heap = map->heaps; heap < map->heaps + HEAP_COUNT; heap++) {
        for (size_t i = 0; i < heap->pool.count; i++) {
            struct region region = region_of(map, &heap->pool.blocks[i]);
            if (heap->pool.blocks[i].guarded &&
                margins_damaged(map, &region, map->poison, message, message_bytes)) {
                return true;
            }
        }
    }
    return false;
}
