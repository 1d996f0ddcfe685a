#include "protocol/result.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/text.h"

#define DECISION_MAX_BYTES 4096
#define MAX_NOTES 4
#define BASE64 sodium_base64_VARIANT_ORIGINAL

bool result_from_json(const cJSON *json, struct result *result, struct error *err)
{
    return record_from_json(&result_type, json, result, err);
}

cJSON *result_to_json(const struct result *result)
{
    return record_to_json(&result_type, result);
}

void result_free(struct result *result)
{
    record_free(&result_type, result);
}

static void replace_text(const char **member, const char *text)
{
    free((char *)*member);
    *member = text;
}

void result_decide(struct result *result, enum verdict verdict, const char *format, ...)
{
    char message[DECISION_MAX_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    result->verdict = verdict;
    replace_text(&result->message, string_copy(message));
}

void result_say(struct result *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *more = string_vformat(format, arguments);
    va_end(arguments);
    replace_text(&result->message, string_format("%s%s", result->message ?: "", more));
}

void result_set_output(struct result *result, const struct buffer *output, size_t limit_bytes)
{
    replace_text(&result->output,
                 text_from_bytes(buffer_text(output), MIN(output->bytes, limit_bytes)));
}

void result_drop_times(struct result *result)
{
    result_free(&(struct result){.timings = result->timings});
    result->timings = (struct result_timing_list){0};
    result->time_us = 0;
    result->has_timings = result->has_time_us = false;
}

void result_attach(struct result *result, const struct buffer *file)
{
    size_t room = sodium_base64_encoded_len(file->bytes, BASE64);
    replace_text(&result->attachment,
                 sodium_bin2base64(memory_new(room, 1), room,
                                   (const unsigned char *)buffer_text(file), file->bytes, BASE64));
}

bool attachment_decode(const char *base64, struct buffer *file, struct error *err)
{
    size_t length = strlen(base64);
    size_t bytes = 0;
    AUTO_FREE unsigned char *data = memory_new(length + 1, 1);
    if (sodium_base642bin(data, length, base64, length, NULL, &bytes, NULL, BASE64) != 0) {
        return error_set(err, ERROR_INVALID, "the attachment is not base64");
    }
    buffer_append(file, data, bytes);
    return true;
}

// Notes that differ only in their numbers say the same thing of another case.
static bool say_the_same(const char *a, const char *b)
{
    static const char digits[] = "0123456789";
    for (;; a++, b++) {
        a += strspn(a, digits);
        b += strspn(b, digits);
        if (*a != *b || !*a) {
            return *a == *b;
        }
    }
}

void notes_add(struct text_list *notes, const char *note)
{
    if (!notes || notes->count >= MAX_NOTES) {
        return;
    }
    FOR_ITEMS (known, notes) {
        if (say_the_same(*known, note)) {
            return;
        }
    }
    text_list_add(notes, "%s", note);
}

double round_to_digits(double value, int significant_digits)
{
    char text[32];
    snprintf(text, sizeof text, "%.*g", significant_digits, value);
    return strtod(text, NULL);
}

double roof_tflop_per_s(const struct result_roofline *roofline, enum roof roof)
{
    const struct result_peak_rates *peaks = &roofline->peak_tflop_per_s;
    const double rates[ROOF_COUNT] = {[ROOF_FP64] = peaks->fp64,
                                      [ROOF_FP32] = peaks->fp32,
                                      [ROOF_TENSOR_FP16] = peaks->tensor_fp16,
                                      [ROOF_TENSOR_8BIT] = peaks->tensor_8bit};
    return rates[roof];
}
