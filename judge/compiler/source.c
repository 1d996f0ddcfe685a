#include "judge/compiler/source.h"

#include <string.h>
#include <unistr.h>

#include "base/memory.h"
#include "base/text.h"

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

// What Windows tools save as "Unicode". NULL for any other text.
static char *from_utf16(const char *text, size_t *bytes)
{
    if (*bytes < 2 || memcmp(text, "\xff\xfe", 2) != 0) {
        return NULL;
    }
    AUTO_FREE uint16_t *units = memory_new(*bytes, 1);
    memcpy(units, text, *bytes);
    return (char *)u16_to_u8(units, *bytes / 2, NULL, bytes);
}

static bool ends_line(const char *at, const char *end)
{
    return at == end || *at == '\n' || *at == '\r';
}

static void append_cleaned(struct buffer *unit, const char *text, const char *end)
{
    bool utf8 = text_is_utf8(text, end - text);
    bool after_lead_byte = false;
    for (const char *c = text; c < end; c++) {
        if (*c == '\r') {
            buffer_puts(unit, c + 1 < end && c[1] == '\n' ? "" : "\n");
        } else if (*c == '\\' && after_lead_byte && ends_line(c + 1, end)) {
            // The second half of a character in GBK, Big5 or Shift JIS. As a backslash, it would
            // pull the next line into a comment.
            buffer_puts(unit, "?");
        } else {
            buffer_append(unit, c, 1);
        }
        after_lead_byte = !utf8 && !after_lead_byte && (unsigned char)*c > 0x80;
    }
}

void source_assemble(const struct compile_request *request, struct buffer *unit)
{
    size_t bytes = request->source_bytes;
    AUTO_FREE char *converted = from_utf16(request->source, &bytes);
    const char *text = converted ? converted : request->source;
    const char *end = text + bytes;
    if (bytes >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) {
        text += 3;
    }
    while (end > text && (end[-1] == CONTROL_Z || end[-1] == '\0' || ends_line(end - 1, end))) {
        end--;
    }
    append_line_directive(unit, request->file_name);
    append_cleaned(unit, text, end);
    // A final backslash joins the empty line, not the directive.
    buffer_puts(unit, "\n\n");
    append_line_directive(unit, COMPILER_ENTRY_FILE);
    buffer_printf(unit, "%s\n", request->entry);
}
