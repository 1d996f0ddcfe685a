#include "base/text.h"

#include <string.h>
#include <unistr.h>

#include "base/buffer.h"

bool text_is_utf8(const char *data, size_t bytes)
{
    return u8_check((const uint8_t *)data, bytes) == NULL;
}

char *text_from_bytes(const char *data, size_t bytes)
{
    struct buffer text = {0};
    for (size_t at = 0; at < bytes;) {
        ucs4_t letter = 0;
        size_t length = (size_t)u8_mbtouc(&letter, (const uint8_t *)data + at, bytes - at);
        if (letter == 0 || letter == 0xFFFD) {
            buffer_puts(&text, "\uFFFD");
        } else {
            buffer_append(&text, data + at, length);
        }
        at += length;
    }
    return buffer_take(&text);
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

size_t text_mark_bytes(const char *text)
{
    return text_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
}

uint32_t text_hash(const char *text)
{
    uint32_t hash = 0;
    for (; *text; text++) {
        hash = hash * 31 + (unsigned char)*text;
    }
    return hash;
}
