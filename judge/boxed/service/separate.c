#include "judge/boxed/service/separate.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/address_space.h"

bool separate_begin(struct separate *separate, struct device *device,
                    const struct round_setup *setup, uint64_t *addresses, struct error *err)
{
    BUG_UNLESS(!device->info.emulated);
    while (separate->count) {
        DEVICE_CALL(device, memory_free, separate->blocks[--separate->count].address);
    }
    for (size_t i = 0; i < setup->region_count; i++) {
        struct region block = setup->regions[i];
        block.address = addresses[i] = DEVICE_CALL(device, memory_allocate, block.bytes);
        if (!block.address) {
            return error_set(err, ERROR_SYSTEM, "the GPU has no room for a copy of %s", block.name);
        }
        DEVICE_CALL(device, copy, block.address, setup->regions[i].address, block.bytes, NULL);
        block.margin_bytes = 0;
        separate->blocks[separate->count++] = block;
    }
    separate->on = true;
    separate->argument_count = separate->count;
    return device_finish(device, err);
}

uint64_t separate_allocate(struct separate *separate, struct device *device, uint64_t bytes,
                           uint64_t most_bytes)
{
    for (size_t i = separate->argument_count; i < separate->count; i++) {
        most_bytes -= separate->blocks[i].bytes;
    }
    bool fits = bytes <= most_bytes && separate->count < SEPARATE_MAX_BLOCKS;
    uint64_t address = fits ? DEVICE_CALL(device, memory_allocate, bytes) : 0;
    if (address) {
        struct region *block = &separate->blocks[separate->count++];
        *block = (struct region){.address = address, .bytes = bytes};
        snprintf(block->name, sizeof block->name, "the %" PRIu64 " bytes from cudaMalloc", bytes);
        DEVICE_CALL(device, fill, address, POISON_WORD, bytes, NULL);
        DEVICE_CALL(device, stream_done, NULL, true);
    }
    return address;
}

bool separate_free(struct separate *separate, struct device *device, uint64_t address)
{
    for (size_t i = separate->argument_count; i < separate->count; i++) {
        if (separate->blocks[i].address == address) {
            DEVICE_CALL(device, synchronize);
            DEVICE_CALL(device, memory_free, address);
            separate->blocks[i] = separate->blocks[--separate->count];
            return true;
        }
    }
    return false;
}
