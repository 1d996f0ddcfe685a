#include <string.h>

#include "base/file.h"
#include "tests/server/scripted.h"

static void add_entry(cJSON *entries, const char *source)
{
    AUTO_JSON cJSON *script = cJSON_Parse(source);
    const cJSON *again = json_member(script, "again");
    double time_us = json_number_or(again, "time_us",
                                    json_number_or(json_member(script, "result"), "time_us", 10));
    double first_us = json_number_or(entries->child, "time_us", time_us);
    cJSON *entry = json_append_object(entries);
    cJSON_AddStringToObject(entry, "verdict", json_string_or(again, "verdict", "accepted"));
    if (time_us > 0) {
        cJSON_AddNumberToObject(entry, "time_us", time_us);
        cJSON_AddNumberToObject(entry, "noise", json_number_or(again, "noise", 0.001));
        cJSON_AddNumberToObject(entry, "ratio", time_us / first_us);
        cJSON_AddNumberToObject(entry, "ratio_noise", 0.001);
    }
}

static cJSON *comparison_script(const cJSON *job)
{
    const char *source = json_string_or(job, "source", "");
    AUTO_JSON cJSON *first = cJSON_Parse(source);
    cJSON *script = cJSON_CreateObject();
    json_merge(script, json_member(first, "again"));
    if (!json_member(script, "result")) {
        cJSON *result = cJSON_AddObjectToObject(script, "result");
        cJSON *entries =
            cJSON_AddArrayToObject(cJSON_AddObjectToObject(result, "comparison"), "entries");
        add_entry(entries, source);
        const cJSON *rival = NULL;
        cJSON_ArrayForEach (rival, json_member(job, "rivals")) {
            add_entry(entries, rival->valuestring);
        }
    }
    return script;
}

cJSON *scripted_script(const cJSON *job)
{
    const char *kind = json_string_or(job, "kind", "");
    AUTO_BUFFER struct buffer text = {0};
    if ((strcmp(kind, "baseline") == 0 || strcmp(kind, "verify") == 0) &&
        file_read(kind, &text, &(struct error){0})) {
        return cJSON_Parse(buffer_text(&text));
    }
    if (strcmp(kind, "examine") == 0) {
        AUTO_JSON cJSON *script = cJSON_Parse(json_string_or(job, "source", ""));
        return cJSON_DetachItemFromObjectCaseSensitive(script, "examined");
    }
    return strcmp(kind, "compare") == 0 ? comparison_script(job)
                                        : cJSON_Parse(json_string_or(job, "source", ""));
}
