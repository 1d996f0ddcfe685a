// The text that the compiler reads.
#pragma once

#include "judge/languages/cuda/compiler.h"

// Appends the request's source, cleaned of what editors add, and then its entry. Every line keeps
// its number.
void source_assemble(const struct compile_request *request, struct buffer *unit);
