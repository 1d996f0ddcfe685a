// The verdicts, which api/schemas/result.yaml lists.
#pragma once

#include <stdbool.h>

#include "base/attributes.h"
#include "protocol/generated/enums.h"

#define SOURCE_MAX_BYTES (256 * KIB)
// What messages and line information call a solution's source.
#define SOLUTION_FILE_NAME "solution.cu"
#define TRITON_FILE_NAME "solution.py"

// "accepted", "wrong_answer" and so on.
const char *verdict_name(enum verdict verdict);
MUST_USE bool verdict_parse(const char *name, enum verdict *verdict);
