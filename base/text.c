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

bool text_is_control(uint32_t letter)
{
    return (letter < ' ' && letter != '\n' && letter != '\t') || (letter >= 0x7F && letter < 0xA0);
}

size_t text_printable(const char *data, size_t bytes, char *into)
{
    size_t length = 0;
    for (size_t at = 0; at < bytes;) {
        ucs4_t letter = 0;
        at += (size_t)u8_mbtouc(&letter, (const uint8_t *)data + at, bytes - at);
        length +=
            (size_t)u8_uctomb((uint8_t *)into + length, text_is_control(letter) ? ' ' : letter, 4);
    }
    return length;
}

size_t text_unfinished_bytes(const char *data, size_t bytes)
{
    const int incomplete = -2;
    for (size_t tail = 1; tail < 4 && tail <= bytes; tail++) {
        ucs4_t letter = 0;
        if (u8_mbtoucr(&letter, (const uint8_t *)data + bytes - tail, tail) == incomplete) {
            return tail;
        }
    }
    return 0;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

uint32_t text_hash(const char *text)
{
    uint32_t hash = 0;
    for (; *text; text++) {
        hash = hash * 31 + (unsigned char)*text;
    }
    return hash;
}
