// A job's result. api/schemas describes its members, and protocol/generated/result.h has the
// structs. A zeroed result is accepted, until something decides otherwise.
#pragma once

#include "base/buffer.h"
#include "protocol/generated/result.h"
#include "protocol/verdict.h"

#define RESULT_OUTPUT_BYTES (16 * KIB)
// In base64, it leaves room for the rest of a result in a message of 4 MiB.
#define RESULT_ATTACHMENT_MAX_BYTES (2560 * KIB)

// As in protocol/record.h.
MUST_USE bool result_from_json(const cJSON *json, struct result *result, struct error *err);
MUST_USE cJSON *result_to_json(const struct result *result);
void result_free(struct result *result);
#define AUTO_RESULT CLEANUP(result_free)

static inline bool result_is_decided(const struct result *result)
{
    return result->verdict != VERDICT_ACCEPTED;
}
// Replaces the verdict and the message. The old message may be among the arguments.
void result_decide(struct result *result, enum verdict verdict, const char *format, ...)
    PRINTF_LIKE(3);
// Adds to the end of the message.
void result_say(struct result *result, const char *format, ...) PRINTF_LIKE(2);
// Replaces `output`.
void result_set_output(struct result *result, const struct buffer *output, size_t limit_bytes);
// Removes `time_us` and `timings`.
void result_drop_times(struct result *result);

void result_attach(struct result *result, const struct buffer *file);
// Appends the file. Fails with ERROR_INVALID on what is not base64.
MUST_USE bool attachment_decode(const char *base64, struct buffer *file, struct error *err);

// Adds a note, unless the list is NULL, is long, or has one that differs only in its numbers.
void notes_add(struct text_list *notes, const char *note);
// So that a number shows no more digits than were measured.
double round_to_digits(double value, int significant_digits);
// 0 for memory, and for units that the GPU lacks.
double roof_tflop_per_s(const struct result_roofline *roofline, enum roof roof);
static inline double dim3_volume(const int64_t sides[3])
{
    return (double)sides[0] * (double)sides[1] * (double)sides[2];
}
