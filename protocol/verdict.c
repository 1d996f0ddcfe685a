#include "protocol/verdict.h"

#include <string.h>

#include "base/error.h"

static const char *const names[VERDICT_COUNT] = {
    [VERDICT_ACCEPTED] = "accepted",           [VERDICT_WRONG_ANSWER] = "wrong_answer",
    [VERDICT_COMPILE_ERROR] = "compile_error", [VERDICT_RUNTIME_ERROR] = "runtime_error",
    [VERDICT_TIME_LIMIT] = "time_limit",       [VERDICT_MEMORY_LIMIT] = "memory_limit",
    [VERDICT_OUTPUT_LIMIT] = "output_limit",   [VERDICT_CANCELLED] = "cancelled",
    [VERDICT_UNSUPPORTED] = "unsupported",     [VERDICT_JUDGE_ERROR] = "judge_error",
};

const char *verdict_name(enum verdict verdict)
{
    BUG_UNLESS((unsigned)verdict < VERDICT_COUNT);
    return names[verdict];
}

bool verdict_parse(const char *name, enum verdict *verdict)
{
    for (int i = 0; i < VERDICT_COUNT; i++) {
        if (strcmp(name, names[i]) == 0) {
            *verdict = (enum verdict)i;
            return true;
        }
    }
    return false;
}
