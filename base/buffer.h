// A growing run of bytes with an optional ceiling. A zeroed struct is an empty buffer.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/attributes.h"

struct buffer {
    char *data; // NULL until the first append; afterwards always followed by a NUL
    size_t bytes;
    size_t capacity;
    size_t limit_bytes; // 0 for none; set it on anything that an outsider can grow
    bool overflowed;    // an append was cut short at the limit
};

void buffer_append(struct buffer *buffer, const void *data, size_t bytes);
void buffer_puts(struct buffer *buffer, const char *text);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

// The contents as a string, never NULL; valid until the buffer changes.
const char *buffer_text(const struct buffer *buffer) __attribute__((returns_nonnull));
// The contents as a string that the caller frees. The buffer is left empty.
MUST_USE char *buffer_take(struct buffer *buffer) __attribute__((returns_nonnull));
// Drops the first `bytes`.
void buffer_consume(struct buffer *buffer, size_t bytes);
// Empties the buffer, keeping its limit.
void buffer_free(struct buffer *buffer);
#define AUTO_BUFFER CLEANUP(buffer_free)
