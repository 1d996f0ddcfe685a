// The options of nvcc that a source may choose, in lines such as
//
//   // nvcc-options: --use_fast_math --maxrregcount=64
//
// Being part of the source, they go wherever it goes.
#pragma once

#include "base/error.h"
#include "base/words.h"

#define NVCC_OPTIONS_MARK "nvcc-options:"

// Adds each option once, in its long form and in a fixed order, and none after a failure. That is
// ERROR_INVALID, for one that is not listed or has a bad value, and sets *line.
MUST_USE bool nvcc_options_read(const char *source, size_t bytes, struct words *options, int *line,
                                struct error *err);
