// Bytes from outside as UTF-8 text.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/attributes.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

bool text_is_utf8(const char *data, size_t bytes);
// A string that the caller frees, with U+FFFD in place of each NUL and invalid sequence.
MUST_USE char *text_from_bytes(const char *data, size_t bytes);
bool text_starts_with(const char *text, const char *prefix);
// What follows the first line feed, or the end. As with strchr, the caller keeps it const.
static inline char *text_next_line(const char *text)
{
    char *end = strchrnul(text, '\n');
    return *end ? end + 1 : end;
}
// For a cache in which a collision costs only a miss.
uint32_t text_hash(const char *text);
// The length of the byte-order mark with which it starts, or 0.
size_t text_mark_bytes(const char *text);
