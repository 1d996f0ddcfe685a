// Holds every reply that any test sees against docs/openapi.json. A member that the file does not
// name is a failure too.
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "tests/server/harness.h"

const cJSON *openapi(void)
{
    static cJSON *document;
    if (!document) {
        AUTO_BUFFER struct buffer file = {0};
        struct error err = {0};
        assert_ok(file_read(keep(path_of_shared("openapi.json"), free), &file, &err) &&
                      json_parse(file.data, file.bytes, &document, &err),
                  err);
    }
    return document;
}

static const cJSON *resolve(const cJSON *schema)
{
    const char *reference = json_string_or(schema, "$ref", NULL);
    return reference ? json_member(json_member(json_member(openapi(), "components"), "schemas"),
                                   strrchr(reference, '/') + 1)
                     : schema;
}

static const cJSON *property(const cJSON *schema, const char *key)
{
    schema = resolve(schema);
    const cJSON *found = json_member(json_member(schema, "properties"), key);
    const cJSON *parts = json_member(schema, "allOf");
    for (const cJSON *part = parts ? parts->child : NULL; part && !found; part = part->next) {
        found = property(part, key);
    }
    return found;
}

static bool has_type(const cJSON *value, const char *type)
{
    if (cJSON_IsNumber(value)) {
        bool whole = value->valuedouble == (double)(int64_t)value->valuedouble;
        return strcmp(type, "number") == 0 || (whole && strcmp(type, "integer") == 0);
    }
    return (cJSON_IsString(value) && strcmp(type, "string") == 0) ||
           (cJSON_IsBool(value) && strcmp(type, "boolean") == 0) ||
           (cJSON_IsArray(value) && strcmp(type, "array") == 0) ||
           (cJSON_IsObject(value) && strcmp(type, "object") == 0);
}

static void check_rules(const cJSON *value, const cJSON *schema, const char *place)
{
    schema = resolve(schema);
    const char *type = json_string_or(schema, "type", NULL);
    const cJSON *choices = json_member(schema, "enum");
    const cJSON *item = NULL;
    bool chosen = !choices;
    cJSON_ArrayForEach (item, choices) {
        chosen |= cJSON_Compare(item, value, true);
    }
    if (!chosen || (type && !has_type(value, type))) {
        fail_msg("%s is %s, against openapi.json", place, (char *)keep(json_print(value), free));
    }
    const cJSON *required = json_member(schema, "required");
    cJSON_ArrayForEach (item, required) {
        if (!json_member(value, item->valuestring)) {
            fail_msg("%s lacks %s, against openapi.json", place, item->valuestring);
        }
    }
    const cJSON *parts = json_member(schema, "allOf");
    cJSON_ArrayForEach (item, parts) {
        check_rules(value, item, place);
    }
}

static void check(const cJSON *value, const cJSON *schema, const char *place)
{
    schema = resolve(schema);
    check_rules(value, schema, place);
    bool closed = (json_member(schema, "properties") || json_member(schema, "allOf")) &&
                  !json_bool_or(schema, "additionalProperties", false);
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, value) {
        const char *key = item->string;
        const cJSON *rules = key ? property(schema, key) : json_member(schema, "items");
        AUTO_FREE char *inner = string_format("%s.%s", place, key ? key : "item");
        if (!rules && closed) {
            fail_msg("openapi.json lacks %s", inner);
        }
        check(item, rules, inner);
    }
}

static bool path_fits(const char *pattern, const char *path)
{
    while (*pattern == '{' || (*pattern && *pattern == *path)) {
        path += *pattern == '{' ? strcspn(path, "/?") : 1;
        pattern += *pattern == '{' ? strcspn(pattern, "/") : 1;
    }
    return !*pattern && (!*path || *path == '?');
}

void assert_documented(const char *method, const char *path, struct reply reply)
{
    if (reply.status >= 400) {
        check(reply.json,
              json_member(json_member(json_member(openapi(), "components"), "schemas"), "Error"),
              path);
        return;
    }
    const cJSON *paths = json_member(openapi(), "paths");
    const cJSON *response = NULL;
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, paths) {
        if (path_fits(item->string, path)) {
            response = json_member(json_member(cJSON_GetObjectItem(item, method), "responses"),
                                   text("%ld", reply.status));
        }
    }
    if (!response) {
        fail_msg("openapi.json lacks %ld for %s %s", reply.status, method, path);
    }
    const cJSON *content = json_member(json_member(response, "content"), "application/json");
    check(reply.json, json_member(content, "schema"), path);
}
