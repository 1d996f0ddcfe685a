// Finds CUB and Thrust among the files that a preprocessor read, however the source named them.
#pragma once

#include <stddef.h>

#include "base/attributes.h"

// A compiler's error for the first #include that led to either, which the caller frees; or NULL.
MUST_USE char *libraries_find(const char *preprocessed, size_t bytes);
