#include "base/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <unistr.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"

void json_free_at(cJSON **json)
{
    cJSON_Delete(*json);
}

static int line_of(const char *text, const char *place)
{
    int line = 1;
    for (; text < place; text++) {
        line += *text == '\n';
    }
    return line;
}

// Refuses what cJSON would cut short or recurse into.
static bool check_before_parsing(const char *text, size_t bytes, struct error *err)
{
    bool in_string = false;
    int depth = 0;
    for (const char *at = text, *end = text + bytes; at < end; at++) {
        bool escape = in_string && *at == '\\';
        if (*at == '\0' || (escape && end - at >= 6 && memcmp(at, "\\u0000", 6) == 0)) {
            return error_set(err, ERROR_INVALID, "the JSON has a NUL character on line %d",
                             line_of(text, at));
        }
        if (escape) {
            at++;
        } else if (*at == '"') {
            in_string = !in_string;
        } else if (!in_string) {
            depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        }
        if (depth > JSON_MAX_DEPTH) {
            return error_set(err, ERROR_INVALID, "the JSON is nested more than %d deep on line %d",
                             JSON_MAX_DEPTH, line_of(text, at));
        }
    }
    return text_is_utf8(text, bytes) || error_set(err, ERROR_INVALID, "the JSON is not UTF-8");
}

bool json_parse(const char *text, size_t bytes, cJSON **json, struct error *err)
{
    if (bytes == 0) {
        return error_set(err, ERROR_INVALID, "the JSON is empty");
    }
    if (!check_before_parsing(text, bytes, err)) {
        return false;
    }
    const char *stop = text;
    AUTO_JSON cJSON *parsed = cJSON_ParseWithLengthOpts(text, bytes, &stop, false);
    if (!parsed) {
        return error_set(err, ERROR_INVALID, "the JSON has a syntax error on line %d",
                         line_of(text, stop));
    }
    for (; stop < text + bytes; stop++) {
        if (!strchr(" \t\r\n", *stop)) {
            return error_set(err, ERROR_INVALID, "the JSON has text after its end, on line %d",
                             line_of(text, stop));
        }
    }
    *json = TAKE(parsed);
    return true;
}

char *json_print(const cJSON *json)
{
    char *text = cJSON_PrintUnformatted(json);
    BUG_UNLESS(text);
    return text;
}

char *json_print_escaped(const cJSON *json)
{
    AUTO_FREE char *text = json_print(json);
    struct buffer escaped = {0};
    for (size_t at = 0, bytes = strlen(text); at < bytes;) {
        ucs4_t letter = 0;
        size_t length = (size_t)u8_mbtouc(&letter, (const uint8_t *)text + at, bytes - at);
        if (text_is_control(letter)) {
            buffer_printf(&escaped, "\\u%04x", (unsigned)letter);
        } else {
            buffer_append(&escaped, text + at, length);
        }
        at += length;
    }
    return buffer_take(&escaped);
}

cJSON *json_member(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_string_or(const cJSON *object, const char *key, const char *otherwise)
{
    const char *value = cJSON_GetStringValue(json_member(object, key));
    return value ? value : otherwise;
}

double json_number_or(const cJSON *object, const char *key, double otherwise)
{
    const cJSON *member = json_member(object, key);
    return cJSON_IsNumber(member) ? cJSON_GetNumberValue(member) : otherwise;
}

bool json_bool_or(const cJSON *object, const char *key, bool otherwise)
{
    const cJSON *member = json_member(object, key);
    return cJSON_IsBool(member) ? cJSON_IsTrue(member) : otherwise;
}

bool json_get_string(const cJSON *object, const char *key, const char **value, struct error *err)
{
    *value = json_string_or(object, key, NULL);
    return *value || error_set(err, ERROR_INVALID, "\"%s\" %s", key,
                               json_member(object, key) ? "must be a string" : "is missing");
}

bool json_get_integer(const cJSON *object, const char *key, int64_t least, int64_t most,
                      int64_t *value, struct error *err)
{
    if (!json_member(object, key)) {
        return error_set(err, ERROR_INVALID, "\"%s\" is missing", key);
    }
    double number = json_number_or(object, key, NAN);
    bool exact = number == floor(number) && fabs(number) <= 0x1p53;
    if (!exact || number < (double)least || number > (double)most) {
        return error_set(err, ERROR_INVALID,
                         "\"%s\" must be a whole number from %" PRId64 " to %" PRId64, key, least,
                         most);
    }
    *value = (int64_t)number;
    return true;
}

void json_add_bytes(cJSON *object, const char *key, const char *data, size_t bytes)
{
    AUTO_FREE char *text = text_from_bytes(data, bytes);
    cJSON_AddStringToObject(object, key, text);
}

void json_add_text(cJSON *object, const char *key, const char *text)
{
    json_add_bytes(object, key, text, strlen(text));
}

void json_append_format(cJSON *array, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *bytes = string_vformat(format, arguments);
    va_end(arguments);
    AUTO_FREE char *text = text_from_bytes(bytes, strlen(bytes));
    cJSON_AddItemToArray(array, cJSON_CreateString(text));
}

int64_t json_integer(const cJSON *object, const char *key)
{
    return (int64_t)json_number_or(object, key, 0);
}

void json_add_integer(cJSON *object, const char *key, int64_t value)
{
    cJSON_AddNumberToObject(object, key, (double)value);
}

void json_merge(cJSON *object, const cJSON *from)
{
    const cJSON *member = NULL;
    cJSON_ArrayForEach (member, from) {
        cJSON_AddItemToObject(object, member->string, cJSON_Duplicate(member, true));
    }
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}
