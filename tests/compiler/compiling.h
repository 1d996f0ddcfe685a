// What the compiler's tests share. They use the toolkit that warpjudge would, so $WARPJUDGE_NVCC
// runs them against another.
#pragma once

#include "judge/languages/cuda/compiler.h"
#include "tests/test.h"

#define AUTO_COMPILATION CLEANUP(compilation_free)

const struct toolchain *test_toolchain(void);

// For "solution.cu", as PTX, with an entry that keeps `solve` alive whatever its parameters.
struct compile_request request_for(const char *source);
// Fails the test, with the compiler's messages, on any other outcome.
struct compilation compile_expecting(const struct compile_request *request,
                                     enum compile_outcome outcome);

// Runs a program outside any box, and fails the test unless it succeeds.
void run_program(const char *const *command);
