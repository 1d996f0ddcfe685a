// A file that travels with a result, as its member `attachment`, and that no reader of results
// sees.
#pragma once

#include "base/buffer.h"
#include "base/json.h"

// In base64, it leaves room for the result in a message of 4 MiB.
#define ATTACHMENT_MAX_BYTES (2560 * KIB)

void attachment_add(cJSON *result, const struct buffer *file);
// Removes the member, and gives it to the caller; or NULL.
MUST_USE cJSON *attachment_take(cJSON *result);
// Appends the file. Fails with ERROR_INVALID on what is not base64.
MUST_USE bool attachment_decode(const char *base64, struct buffer *file, struct error *err);
