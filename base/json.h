// cJSON with its pitfalls closed: parsing is strict, keys are case-sensitive, and what goes out is
// valid UTF-8. Use cJSON's own functions to build values.
#pragma once

#include <cJSON.h>
#include <stdint.h>

#include "base/error.h"

#define JSON_MAX_DEPTH 32

void json_free_at(cJSON **json);
#define AUTO_JSON CLEANUP(json_free_at)

// Fails with ERROR_INVALID, naming the cause and the line, on bad syntax, trailing text, invalid
// UTF-8, a NUL (raw or escaped) or nesting past JSON_MAX_DEPTH. A byte-order mark is skipped.
MUST_USE bool json_parse(const char *text, size_t bytes, cJSON **json, struct error *err);
// One line, which the caller frees.
MUST_USE char *json_print(const cJSON *json) __attribute__((returns_nonnull));
// For a terminal or a log: DEL and the C1 controls, which JSON allows as they are, are escaped too.
MUST_USE char *json_print_escaped(const cJSON *json);

// The member, or NULL where `object` lacks it or is no object.
cJSON *json_member(const cJSON *object, const char *key);
// The member's value, or `otherwise` where it is missing or of another type.
const char *json_string_or(const cJSON *object, const char *key, const char *otherwise);
double json_number_or(const cJSON *object, const char *key, double otherwise);
bool json_bool_or(const cJSON *object, const char *key, bool otherwise);
// The same, or 0, for a whole number that we wrote ourselves.
int64_t json_integer(const cJSON *object, const char *key);

// A member that must be there. These fail with ERROR_INVALID, naming the key.
MUST_USE bool json_get_string(const cJSON *object, const char *key, const char **value,
                              struct error *err);
MUST_USE bool json_get_integer(const cJSON *object, const char *key, int64_t least, int64_t most,
                               int64_t *value, struct error *err);

// Adds a string from bytes that may not be UTF-8.
void json_add_bytes(cJSON *object, const char *key, const char *data, size_t bytes);
void json_add_text(cJSON *object, const char *key, const char *text);
void json_add_integer(cJSON *object, const char *key, int64_t value);
// Adds a copy of each member of `from`.
void json_merge(cJSON *object, const cJSON *from);
// Returns the new, empty object.
cJSON *json_append_object(cJSON *array);
void json_append_format(cJSON *array, const char *format, ...) PRINTF_LIKE(2);
