#include "base/text_file.h"

#include <string.h>
#include <uniconv.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

bool text_file_to_utf8(const char *path, struct buffer *saved, struct error *err)
{
    const char *text = buffer_text(saved);
    if (!text_starts_with(text, "\xff\xfe") && !text_starts_with(text, "\xfe\xff")) {
        return true;
    }
    size_t bytes = 0;
    AUTO_FREE uint8_t *converted =
        u8_conv_from_encoding("UTF-16", iconveh_error, text, saved->bytes, NULL, NULL, &bytes);
    if (!converted) {
        return error_set(err, ERROR_INVALID, "cannot read %s as UTF-16: save it as UTF-8 text",
                         path);
    }
    buffer_free(saved);
    buffer_append(saved, converted, bytes);
    return !saved->overflowed ||
           error_set(err, ERROR_TOO_LARGE, "%s: larger than the limit of %llu KiB as UTF-8", path,
                     saved->limit_bytes / KIB);
}

void text_file_clean(const char *text, size_t bytes, struct buffer *into)
{
    const char *end = text + bytes;
    size_t mark_bytes = strlen(BYTE_ORDER_MARK);
    if (bytes >= mark_bytes && memcmp(text, BYTE_ORDER_MARK, mark_bytes) == 0) {
        text += mark_bytes;
    }
    for (const char *cr; text < end && (cr = memchr(text, '\r', (size_t)(end - text)));
         text = cr + 1) {
        buffer_append(into, text, (size_t)(cr - text));
        buffer_puts(into, cr + 1 < end && cr[1] == '\n' ? "" : "\n");
    }
    buffer_append(into, text, (size_t)(end - text));
}

bool text_file_read(const char *path, struct buffer *into, struct error *err)
{
    AUTO_BUFFER struct buffer saved = {.limit_bytes = into->limit_bytes};
    if (!file_read(path, &saved, err) || !text_file_to_utf8(path, &saved, err)) {
        return false;
    }
    if (strlen(buffer_text(&saved)) != saved.bytes) {
        return error_set(err, ERROR_INVALID, "%s: save it as UTF-8 text", path);
    }
    text_file_clean(buffer_text(&saved), saved.bytes, into);
    return true;
}
