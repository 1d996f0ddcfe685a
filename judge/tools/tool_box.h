// The box in which one of NVIDIA's tools runs, and the files through which it answers.
#pragma once

#include "base/words.h"
#include "sandbox/sandbox.h"

#define TOOL_TEXT_BYTES (32 * MIB)

// The caller adds the descriptors of judge/wire/tool_launcher.h. The spec points to what it is
// given.
struct sandbox_spec tool_box_spec(const struct words *command, const char *const *visible,
                                  const struct sandbox_file *file);

MUST_USE bool tool_output_make(int *fd, struct error *err);
// Past the limit, the buffer is left overflowed, which is no failure.
MUST_USE bool tool_output_read(int fd, size_t limit_bytes, struct buffer *into, struct error *err);
