// A source file as people save it.
#pragma once

#include "base/buffer.h"

// Appends the text, cleaned of what editors add and of its last line ends. Every line keeps its
// number.
void source_text_clean(const char *text, size_t bytes, struct buffer *into);
