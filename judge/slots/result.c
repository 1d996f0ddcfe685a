#include "judge/slots/result.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

#define MAX_NOTES 4

struct result result_begin(void)
{
    return (struct result){.members = cJSON_CreateObject(), .notes = cJSON_CreateArray()};
}

void result_decide(struct result *result, enum verdict verdict, const char *format, ...)
{
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    result->verdict = verdict;
    buffer_free(&result->message);
    buffer_puts(&result->message, message);
}

cJSON *result_object(struct result *result, const char *key)
{
    return json_member(result->members, key) ?: cJSON_AddObjectToObject(result->members, key);
}

cJSON *result_array(struct result *result, const char *key)
{
    return json_member(result->members, key) ?: cJSON_AddArrayToObject(result->members, key);
}

void result_set_output(struct result *result, const struct buffer *output, size_t limit_bytes)
{
    cJSON_DeleteItemFromObjectCaseSensitive(result->members, "stdout");
    json_add_bytes(result->members, "stdout", buffer_text(output),
                   output->bytes < limit_bytes ? output->bytes : limit_bytes);
}

cJSON *result_finish(struct result *result)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "verdict", verdict_name(result->verdict));
    json_add_text(json, "message", buffer_text(&result->message));
    while (result->members->child) {
        cJSON *member = cJSON_DetachItemViaPointer(result->members, result->members->child);
        cJSON_AddItemToObject(json, member->string, member);
    }
    if (result->notes->child) {
        cJSON_AddItemToObject(json, "notes", TAKE(result->notes));
    }
    cJSON_Delete(TAKE(result->notes));
    cJSON_Delete(TAKE(result->members));
    buffer_free(&result->message);
    return json;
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

void notes_add(cJSON *notes, const char *note)
{
    if (!notes || cJSON_GetArraySize(notes) >= MAX_NOTES) {
        return;
    }
    AUTO_FREE char *text = text_from_bytes(note, strlen(note));
    const cJSON *known = NULL;
    cJSON_ArrayForEach (known, notes) {
        if (say_the_same(known->valuestring, text)) {
            return;
        }
    }
    cJSON_AddItemToArray(notes, cJSON_CreateString(text));
}

void json_add_rounded(cJSON *object, const char *key, double value, int significant_digits)
{
    char text[32];
    snprintf(text, sizeof text, "%.*g", significant_digits, value);
    cJSON_AddNumberToObject(object, key, strtod(text, NULL));
}
