#include "catalogue/fields.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"

#define MAX_STRINGS 12

struct fields fields_open(struct problem *problem, const cJSON *object, struct error *err)
{
    struct fields fields = {.problem = problem, .object = object, .err = err};
    if (!cJSON_IsObject(object)) {
        fields.failed = true;
        error_format(err, ERROR_INVALID, "expected an object, in { }");
    }
    return fields;
}

void fields_refuse(struct fields *fields, const char *key, const char *format, ...)
{
    if (fields->failed) {
        return;
    }
    char reason[sizeof fields->err->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    error_format(fields->err, ERROR_INVALID, "\"%s\" %s", key, reason);
    fields->failed = true;
}

static size_t find_word(const char *word, const char *const *words, size_t count)
{
    size_t index = 0;
    while (index < count && strcmp(words[index], word) != 0) {
        index++;
    }
    return index;
}

static char *join(const char *const *words, size_t count)
{
    struct buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_printf(&text, "%s%s", i ? ", " : "", words[i]);
    }
    return buffer_take(&text);
}

bool fields_finish(struct fields *fields)
{
    for (const cJSON *member = fields->failed ? NULL : fields->object->child;
         member && !fields->failed; member = member->next) {
        if (find_word(member->string, fields->asked, fields->asked_count) == fields->asked_count) {
            AUTO_FREE char *known = join(fields->asked, fields->asked_count);
            fields_refuse(fields, member->string, "does not belong here; these do: %s", known);
        } else if (json_member(fields->object, member->string) != member) {
            fields_refuse(fields, member->string, "is given twice");
        }
    }
    return !fields->failed;
}

const cJSON *fields_member(struct fields *fields, const char *key, enum presence presence)
{
    BUG_UNLESS(fields->asked_count < FIELDS_MAX_KEYS);
    fields->asked[fields->asked_count++] = key;
    const cJSON *member = json_member(fields->object, key);
    if (!member && presence == REQUIRED) {
        fields_refuse(fields, key, "is missing");
    }
    return fields->failed ? NULL : member;
}

const cJSON *fields_list(struct fields *fields, const char *key, enum presence presence, int most)
{
    const cJSON *list = fields_member(fields, key, presence);
    int least = presence == REQUIRED;
    int count = cJSON_GetArraySize(list);
    if (list && (!cJSON_IsArray(list) || count < least || count > most)) {
        fields_refuse(fields, key, "must be a list of %d to %d items", least, most);
        return NULL;
    }
    return list;
}

static const char *string_from(struct fields *fields, const char *key, const cJSON *item)
{
    const char *text = cJSON_GetStringValue(item);
    if (!text || !*text) {
        fields_refuse(fields, key, "must hold text, in quotes");
        return NULL;
    }
    return problem_own(fields->problem, string_copy(text));
}

const char *fields_string(struct fields *fields, const char *key, enum presence presence)
{
    const cJSON *member = fields_member(fields, key, presence);
    return member ? string_from(fields, key, member) : NULL;
}

struct string_list fields_strings(struct fields *fields, const char *key)
{
    const cJSON *list = fields_list(fields, key, OPTIONAL, MAX_STRINGS);
    struct string_list strings = {
        .items = problem_own(fields->problem, memory_new(MAX_STRINGS, sizeof(char *)))};
    const cJSON *item;
    cJSON_ArrayForEach (item, list) {
        strings.items[strings.count++] = string_from(fields, key, item);
    }
    return strings;
}

size_t fields_word(struct fields *fields, const char *key, const char *const *words, size_t count)
{
    const char *word = cJSON_GetStringValue(fields_member(fields, key, REQUIRED));
    size_t index = word ? find_word(word, words, count) : count;
    if (index == count) {
        AUTO_FREE char *known = join(words, count);
        fields_refuse(fields, key, "must be one of: %s", known);
        return 0;
    }
    return index;
}

bool fields_bool(struct fields *fields, const char *key, bool otherwise)
{
    const cJSON *member = fields_member(fields, key, OPTIONAL);
    if (member && !cJSON_IsBool(member)) {
        fields_refuse(fields, key, "must be true or false");
    }
    return member ? cJSON_IsTrue(member) : otherwise;
}

double fields_share(struct fields *fields, const char *key, double most)
{
    const cJSON *member = fields_member(fields, key, OPTIONAL);
    double share = member ? cJSON_GetNumberValue(member) : 0;
    if (!(share >= 0 && share <= most)) {
        fields_refuse(fields, key, "must be a number from 0 to %g", most);
        return 0;
    }
    return share;
}

const struct formula *fields_formula_from(struct fields *fields, const char *key, const cJSON *item,
                                          enum scope scope)
{
    if (!cJSON_IsString(item) && !cJSON_IsNumber(item)) {
        fields_refuse(fields, key, "must hold a number, or a formula in quotes");
        return NULL;
    }
    const char *names[PROBLEM_MAX_ARGUMENTS + 1] = {0};
    for (size_t i = 0; i < fields->problem->argument_count; i++) {
        const struct argument *argument = &fields->problem->arguments[i];
        if (scope == SCOPE_SIZES ? argument->role == ROLE_SIZE : !argument_is_array(argument)) {
            names[i] = argument->name;
        }
    }
    names[PROBLEM_MAX_ARGUMENTS] = scope >= SCOPE_INDEX ? "i" : NULL;

    AUTO_FREE char *text = cJSON_IsString(item) ? string_copy(item->valuestring)
                                                : string_format("%.16g", item->valuedouble);
    struct formula *formula;
    struct error mistake;
    if (!formula_parse(text, names, ARRAY_COUNT(names), &formula, &mistake)) {
        fields_refuse(fields, key, "has a bad formula of the %s, \"%.80s\": %s",
                      scope == SCOPE_SIZES ? "sizes" : "scalars", text, mistake.message);
        return NULL;
    }
    if (scope != SCOPE_RANDOM && formula_is_random(formula)) {
        fields_refuse(fields, key,
                      "has a random formula, \"%.80s\", as only a pattern's inputs may", text);
    }
    return problem_own(fields->problem, formula);
}

const struct formula *fields_formula(struct fields *fields, const char *key, enum presence presence,
                                     enum scope scope)
{
    const cJSON *member = fields_member(fields, key, presence);
    return member ? fields_formula_from(fields, key, member, scope) : NULL;
}
