#include "judge/compiler/source.h"

#include <string.h>

#define CONTROL_Z 0x1a

static void append_line_directive(struct buffer *unit, const char *file_name)
{
    buffer_puts(unit, "#line 1 \"");
    for (const char *c = file_name; *c; c++) {
        bool plain = (unsigned char)*c >= ' ' && *c != '"' && *c != '\\';
        buffer_append(unit, plain ? c : "_", 1);
    }
    buffer_puts(unit, "\"\n");
}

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

void source_assemble(const struct compile_request *request, struct buffer *unit)
{
    size_t bytes = request->source_bytes;
    const char *text = request->source;
    const char *end = text + bytes;
    if (bytes >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) {
        text += 3;
    }
    while (end > text && (end[-1] == CONTROL_Z || ends_line(end - 1, end))) {
        end--;
    }
    append_line_directive(unit, request->file_name);
    append_cleaned(unit, text, end);
    // A final backslash joins the empty line, not the directive.
    buffer_puts(unit, "\n\n");
    append_line_directive(unit, COMPILER_ENTRY_FILE);
    buffer_printf(unit, "%s\n", request->entry);
}
