// JSON values over a stream, one a line.
#pragma once

#include "base/buffer.h"
#include "base/json.h"

#define JSON_LINE_MAX_BYTES (4 * MIB)

// Blocks until the whole line is written. The process must ignore SIGPIPE.
MUST_USE bool json_line_write(int fd, const cJSON *json, struct error *err);

// Reads once from `fd` into `pending`, so it does not block after poll. Fails with ERROR_NOT_FOUND
// at the end of the stream, and with ERROR_TOO_LARGE on a line past JSON_LINE_MAX_BYTES.
MUST_USE bool json_line_fill(int fd, struct buffer *pending, struct error *err);
// Takes the first whole line out of `pending`. Succeeds with *json NULL where there is none yet.
MUST_USE bool json_line_take(struct buffer *pending, cJSON **json, struct error *err);
