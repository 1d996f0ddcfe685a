#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

void buffer_append(struct buffer *buffer, const void *data, size_t bytes)
{
    if (buffer->limit_bytes && bytes > buffer->limit_bytes - buffer->bytes) {
        bytes = buffer->limit_bytes - buffer->bytes;
        buffer->overflowed = true;
    }
    size_t needed = buffer->bytes + bytes + 1;
    if (!buffer->data || needed > buffer->capacity) {
        buffer->capacity = needed + needed / 2;
        buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
    }
    if (bytes) {
        memcpy(buffer->data + buffer->bytes, data, bytes);
    }
    buffer->bytes += bytes;
    buffer->data[buffer->bytes] = '\0';
}

void buffer_puts(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    AUTO_FREE char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    BUG_UNLESS(length >= 0);
    buffer_append(buffer, text, (size_t)length);
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

char *buffer_take(struct buffer *buffer)
{
    char *text = buffer->data ? TAKE(buffer->data) : string_copy("");
    buffer_free(buffer);
    return text;
}

void buffer_consume(struct buffer *buffer, size_t bytes)
{
    BUG_UNLESS(bytes <= buffer->bytes);
    if (bytes) {
        buffer->bytes -= bytes;
        memmove(buffer->data, buffer->data + bytes, buffer->bytes + 1);
    }
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){.limit_bytes = buffer->limit_bytes};
}
