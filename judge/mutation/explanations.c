#include "judge/mutation/explanations.h"

#include <stdlib.h>
#include <unistd.h>

#include "catalogue/files.h"

#define MEMBER(member, type)                                                                       \
    #member, type, SHAPE_ONE, .offset = offsetof(struct explanation, member)
static const struct field fields[] = {
    {MEMBER(function, FIELD_TEXT)}, {MEMBER(before, FIELD_TEXT)},
    {MEMBER(after, FIELD_TEXT)},    {MEMBER(nth, FIELD_INTEGER), .optional = true},
    {MEMBER(why, FIELD_TEXT)},
};
const struct record_type explanation_type = RECORD_TYPE(struct explanation, fields);

static bool read_one(const cJSON *json, struct explanation *explanation, struct error *err)
{
    return record_from_json(&explanation_type, json, explanation, err) &&
           ((*explanation->before && *explanation->after && *explanation->why) ||
            error_set(err, ERROR_INVALID, "it needs \"before\", \"after\" and \"why\""));
}

bool explanations_read(const struct problem *problem, const char *solution,
                       struct explanations *explanations, struct error *err)
{
    AUTO_FREE char *name = string_format("solutions/%s.survivors.json", solution);
    AUTO_FREE char *path = string_format("%s/%s", problem->folder, name);
    AUTO_BUFFER struct buffer text = {0};
    AUTO_JSON cJSON *list = NULL;
    if (access(path, F_OK) != 0) {
        return true;
    }
    if (!package_read_text(problem->folder, name, &text, err)) {
        return false;
    }
    if (!json_parse(text.data, text.bytes, &list, err)) {
        return error_prefix(err, "%s", path);
    }
    if (!cJSON_IsArray(list)) {
        return error_set(err, ERROR_INVALID, "%s: it must be a list of objects", path);
    }
    for (const cJSON *entry = list->child; entry; entry = entry->next) {
        if (!read_one(entry, ITEMS_ADD(explanations), err)) {
            return error_prefix(err, "%s: entry %zu", path, explanations->count);
        }
    }
    return true;
}

void explanations_free(struct explanations *explanations)
{
    FOR_ITEMS (explanation, explanations) {
        record_free(&explanation_type, explanation);
    }
    free(explanations->items);
}

static bool equal_but_for_spaces(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " \t\n");
        b += strspn(b, " \t\n");
        if (*a != *b || !*a) {
            return *a == *b;
        }
    }
}

bool explanation_names(const struct explanation *explanation, const struct mutant *mutant)
{
    return (explanation->nth ?: 1) == mutant->nth &&
           strcmp(explanation->function, mutant->function) == 0 &&
           equal_but_for_spaces(explanation->before, mutant->before) &&
           equal_but_for_spaces(explanation->after, mutant->after);
}
