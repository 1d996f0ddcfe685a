#include "emulator/machine/heap.h"

#include <stdlib.h>

#include "emulator/ptx/types.h"

#define GRANULE_BYTES 16ULL
// A GPU's heap holds this much unless the host asks for more.
#define DEVICE_HEAP_BYTES (8 * MIB)
// Rounding to powers of two at most doubles what is asked for.
#define MAX_LIVE_BYTES (2 * DEVICE_HEAP_BYTES)
#define MAX_SPAN_BYTES (2 * MAX_LIVE_BYTES)

void heap_init(struct heap *heap, uint64_t start, uint64_t end)
{
    start = align_up(start, GRANULE_BYTES);
    uint64_t room = end > start ? end - start : 0;
    *heap = (struct heap){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .start = start,
                          .bytes = room < MAX_SPAN_BYTES ? room : MAX_SPAN_BYTES};
}

void heap_empty(struct heap *heap)
{
    if (heap->next_granule) {
        memset((void *)heap->start, 0, heap->next_granule * GRANULE_BYTES);
    }
    free(heap->class_at);
    for (int i = 0; i < HEAP_SIZE_CLASSES; i++) {
        free(heap->spare[i].items);
    }
    heap_init(heap, heap->start, heap->start + heap->bytes);
}

static uint64_t allocate_locked(struct heap *heap, int size_class)
{
    uint64_t bytes = GRANULE_BYTES << size_class;
    uint32_t granule = heap->next_granule;
    if (heap->live_bytes + bytes > MAX_LIVE_BYTES) {
        return 0;
    }
    if (heap->spare[size_class].count) {
        granule = heap->spare[size_class].items[--heap->spare[size_class].count];
    } else if (granule * GRANULE_BYTES + bytes <= heap->bytes) {
        heap->next_granule += 1U << size_class;
    } else {
        return 0;
    }
    if (!heap->class_at) {
        heap->class_at = memory_new(heap->bytes / GRANULE_BYTES, 1);
    }
    heap->class_at[granule] = size_class + 1;
    heap->live_bytes += bytes;
    return heap->start + granule * GRANULE_BYTES;
}

uint64_t heap_allocate(struct heap *heap, uint64_t bytes)
{
    if (bytes > DEVICE_HEAP_BYTES) {
        return 0;
    }
    int size_class = 0;
    while (GRANULE_BYTES << size_class < bytes) {
        size_class++;
    }
    pthread_mutex_lock(&heap->lock);
    uint64_t address = allocate_locked(heap, size_class);
    pthread_mutex_unlock(&heap->lock);
    return address;
}

bool heap_release(struct heap *heap, uint64_t address)
{
    uint64_t granule = (address - heap->start) / GRANULE_BYTES;
    pthread_mutex_lock(&heap->lock);
    bool live =
        address % GRANULE_BYTES == 0 && granule < heap->next_granule && heap->class_at[granule];
    if (live) {
        int size_class = heap->class_at[granule] - 1;
        heap->class_at[granule] = 0;
        heap->live_bytes -= GRANULE_BYTES << size_class;
        LIST_ADD(heap->spare[size_class], (uint32_t)granule);
    }
    pthread_mutex_unlock(&heap->lock);
    return live;
}
