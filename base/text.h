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

#define TEXT_PRINTABLE_GROWTH 3
// Copies text for a terminal or a log: each control character (C0 but for line feed and tab, DEL
// and C1) becomes a space, and each invalid sequence U+FFFD. `into` needs TEXT_PRINTABLE_GROWTH
// times the bytes, and gets no NUL. Returns its length.
size_t text_printable(const char *data, size_t bytes, char *into);
// How many bytes at the end are the start of a character whose rest has yet to come.
size_t text_unfinished_bytes(const char *data, size_t bytes);
bool text_is_control(uint32_t letter);

bool text_starts_with(const char *text, const char *prefix);
// What follows the first line feed, or the end. As with strchr, the caller keeps it const.
static inline char *text_next_line(const char *text)
{
    char *end = strchrnul(text, '\n');
    return *end ? end + 1 : end;
}
// For a cache in which a collision costs only a miss.
uint32_t text_hash(const char *text);
