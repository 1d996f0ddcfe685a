// A job's result while it is being made. docs/protocol.md gives its members.
#pragma once

#include "base/buffer.h"
#include "base/json.h"
#include "protocol/verdict.h"

#define RESULT_OUTPUT_BYTES (16 * KIB)

struct result {
    enum verdict verdict; // accepted until something decides otherwise
    struct buffer message;
    cJSON *members; // all but the verdict, the message and the notes
    cJSON *notes;
};

struct result result_begin(void);
static inline bool result_is_decided(const struct result *result)
{
    return result->verdict != VERDICT_ACCEPTED;
}
// Replaces the verdict and the message.
void result_decide(struct result *result, enum verdict verdict, const char *format, ...)
    PRINTF_LIKE(3);
// The member that is an object or an array, added where it is missing.
cJSON *result_object(struct result *result, const char *key);
cJSON *result_array(struct result *result, const char *key);
// Replaces `stdout`.
void result_set_output(struct result *result, const struct buffer *output, size_t limit_bytes);
// Gives up the result as JSON.
MUST_USE cJSON *result_finish(struct result *result);

// Adds a note, unless the array is NULL, is long, or has it already.
void notes_add(cJSON *notes, const char *note);
// A number that shows no more digits than were measured.
void json_add_rounded(cJSON *object, const char *key, double value, int significant_digits);
