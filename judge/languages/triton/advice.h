// What a result says to somebody who writes Triton, and cannot place threads or shared memory.
#pragma once

#include "judge/languages/triton/program.h"

// Replaces the remedies that are CUDA's, and notes where a wrong answer may come from TF32.
// `program` may be NULL.
void triton_advise(const struct triton_program *program, struct result *result);
