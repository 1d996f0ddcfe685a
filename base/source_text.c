#include "base/source_text.h"

#include "base/text_file.h"

#define CONTROL_Z 0x1a

void source_text_clean(const char *text, size_t bytes, struct buffer *into)
{
    AUTO_BUFFER struct buffer lines = {0};
    text_file_clean(text, bytes, &lines);
    char *data = lines.data;
    size_t end = lines.bytes;
    while (end && (data[end - 1] == CONTROL_Z || data[end - 1] == '\n')) {
        end--;
    }
    for (size_t i = 1; i < end; i++) {
        // The second half of a character in GBK, Big5 or Shift JIS, whose first half may be U+FFFD
        // by now. As a backslash, it would pull the next line into a comment.
        if (data[i] == '\\' && (unsigned char)data[i - 1] > 0x7f &&
            (i + 1 == end || data[i + 1] == '\n')) {
            data[i] = '?';
        }
    }
    buffer_append(into, buffer_text(&lines), end);
}
