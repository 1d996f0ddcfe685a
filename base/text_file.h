// Text files as people save them: with a byte-order mark, with any line ends, or as the UTF-16 that
// Windows tools call "Unicode".
#pragma once

#include "base/buffer.h"
#include "base/error.h"

// Appends the file as both functions below leave it. Fails as file_read does, and with
// ERROR_INVALID on a NUL byte.
MUST_USE bool text_file_read(const char *path, struct buffer *into, struct error *err);

// Converts UTF-16, which is known by its mark, in place. Any other bytes stay as they are.
MUST_USE bool text_file_to_utf8(const char *path, struct buffer *saved, struct error *err);
// Appends the text without its mark, and with a line feed for each CRLF or CR.
void text_file_clean(const char *text, size_t bytes, struct buffer *into);
