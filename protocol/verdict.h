// What the server and a judge both name. docs/protocol.md gives the messages between them.
#pragma once

#include <stdbool.h>

#include "base/attributes.h"

#define SOURCE_MAX_BYTES (256 * KIB)

enum verdict {
    VERDICT_ACCEPTED,
    VERDICT_WRONG_ANSWER,
    VERDICT_COMPILE_ERROR,
    VERDICT_RUNTIME_ERROR,
    VERDICT_TIME_LIMIT,
    VERDICT_MEMORY_LIMIT,
    VERDICT_OUTPUT_LIMIT,
    VERDICT_CANCELLED,
    VERDICT_UNSUPPORTED,
    VERDICT_JUDGE_ERROR,
    VERDICT_COUNT,
};

// "accepted", "wrong_answer" and so on.
const char *verdict_name(enum verdict verdict);
MUST_USE bool verdict_parse(const char *name, enum verdict *verdict);
