#include "base/json_lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

bool json_line_write(int fd, const cJSON *json, struct error *err)
{
    AUTO_FREE char *text = json_print(json);
    size_t bytes = strlen(text);
    text[bytes] = '\n';
    return fd_write_all(fd, text, bytes + 1, err);
}

bool json_line_fill(int fd, struct buffer *pending, struct error *err)
{
    if (pending->bytes > JSON_LINE_MAX_BYTES) {
        return error_set(err, ERROR_TOO_LARGE, "a message is longer than %llu MiB",
                         JSON_LINE_MAX_BYTES / MIB);
    }
    char chunk[32 * KIB];
    ssize_t bytes = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk));
    // A socket is reset where the other end closes without reading all that it was sent.
    if (bytes == 0 || (bytes < 0 && errno == ECONNRESET)) {
        return error_set(err, ERROR_NOT_FOUND, "the other end has closed");
    }
    if (bytes < 0) {
        return error_errno(err, "cannot read a message");
    }
    buffer_append(pending, chunk, (size_t)bytes);
    return true;
}

bool json_line_take(struct buffer *pending, cJSON **json, struct error *err)
{
    *json = NULL;
    const char *end = memchr(buffer_text(pending), '\n', pending->bytes);
    if (!end) {
        return true;
    }
    size_t bytes = (size_t)(end - pending->data);
    bool parsed = json_parse(pending->data, bytes, json, err);
    buffer_consume(pending, bytes + 1);
    return parsed;
}
