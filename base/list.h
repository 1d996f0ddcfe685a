// Growing arrays of any type. A zeroed list is empty; free its `items`.
#pragma once

#include <string.h>

#include "base/memory.h"

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

// Appends a value. Pointers into the list do not survive it.
#define LIST_ADD(list, ...)                                                                        \
    ((list).items = list_grow((list).items, (list).count, &(list).capacity,                        \
                              sizeof(__typeof__((list).items[0])[1])),                             \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

#define LIST_LAST(list) (&(list).items[(list).count - 1])

static inline void *list_grow(void *items, size_t count, size_t *capacity, size_t item_bytes)
{
    if (items && count < *capacity) {
        return items;
    }
    *capacity = count ? 2 * count : 8;
    return memory_resize(items, *capacity, item_bytes);
}
