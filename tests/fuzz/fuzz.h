// A fuzz target is one file that defines these two functions, and aborts on whatever is wrong.
// scripts/fuzz links it with libFuzzer. Any other build makes it a test, which plays its seeds and
// the inputs in finds/NAME, each of which once failed.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);
// Calls fuzz_seed with inputs that reach deep.
void fuzz_make_seeds(void);

void fuzz_seed(const void *data, size_t bytes);
void fuzz_seed_text(const char *format, ...) PRINTF_LIKE(1);
// The input up to its first NUL, in memory of just that size. The caller frees it.
MUST_USE char *fuzz_text(const uint8_t *data, size_t bytes);
