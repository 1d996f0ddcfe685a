#include "judge/languages/cuda/source.h"

#include "base/source_text.h"

static void append_line_directive(struct buffer *unit, const char *file_name)
{
    buffer_puts(unit, "#line 1 \"");
    for (const char *c = file_name; *c; c++) {
        bool plain = (unsigned char)*c >= ' ' && *c != '"' && *c != '\\';
        buffer_append(unit, plain ? c : "_", 1);
    }
    buffer_puts(unit, "\"\n");
}

void source_assemble(const struct compile_request *request, struct buffer *unit)
{
    append_line_directive(unit, request->file_name);
    source_text_clean(request->source, request->source_bytes, unit);
    // A final backslash joins the empty line, not the directive.
    buffer_puts(unit, "\n\n");
    append_line_directive(unit, COMPILER_ENTRY_FILE);
    buffer_printf(unit, "%s\n", request->entry);
}
