#include "base/source_text.h"

#include <string.h>

#include "base/text.h"

#define CONTROL_Z 0x1a

static bool ends_line(const char *at, const char *end)
{
    return at == end || *at == '\n' || *at == '\r';
}

static void append_cleaned(struct buffer *unit, const char *text, const char *end)
{
    for (const char *c = text; c < end; c++) {
        if (*c == '\r') {
            buffer_puts(unit, c + 1 < end && c[1] == '\n' ? "" : "\n");
        } else if (*c == '\\' && c > text && (unsigned char)c[-1] > 0x7f && ends_line(c + 1, end)) {
            // The second half of a character in GBK, Big5 or Shift JIS, whose first half may be
            // U+FFFD by now. As a backslash, it would pull the next line into a comment.
            buffer_puts(unit, "?");
        } else {
            buffer_append(unit, c, 1);
        }
    }
}

void source_text_clean(const char *text, size_t bytes, struct buffer *into)
{
    const char *end = text + bytes;
    if (bytes >= 3 && memcmp(text, BYTE_ORDER_MARK, 3) == 0) {
        text += 3;
    }
    while (end > text && (end[-1] == CONTROL_Z || ends_line(end - 1, end))) {
        end--;
    }
    append_cleaned(into, text, end);
}
