// Allocation that cannot fail. Whatever an outsider can grow has a ceiling before it comes here,
// so running out of memory is a failing machine, and aborts.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "base/attributes.h"

// Zeroed memory for `count` items.
MUST_USE void *memory_new(size_t count, size_t item_bytes) __attribute__((returns_nonnull));
MUST_USE void *memory_resize(void *memory, size_t count, size_t item_bytes)
    __attribute__((returns_nonnull));
MUST_USE char *string_copy(const char *text) __attribute__((returns_nonnull));
MUST_USE char *string_format(const char *format, ...) PRINTF_LIKE(1)
    __attribute__((returns_nonnull));
MUST_USE char *string_vformat(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));

void memory_free_at(void *pointer_to_pointer);
#define AUTO_FREE CLEANUP(memory_free_at)

// Gives up ownership: yields the pointer and leaves NULL behind.
#define TAKE(pointer)                                                                              \
    __extension__({                                                                                \
        __typeof__(pointer) taken_ = (pointer);                                                    \
        (pointer) = NULL;                                                                          \
        taken_;                                                                                    \
    })
