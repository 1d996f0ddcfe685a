// Bytes from outside as UTF-8 text.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/attributes.h"

bool text_is_utf8(const char *data, size_t bytes);
// A string that the caller frees, with U+FFFD in place of each NUL and invalid sequence.
MUST_USE char *text_from_bytes(const char *data, size_t bytes);
bool text_starts_with(const char *text, const char *prefix);
