#include "protocol/language.h"

#include <strings.h>

#include "base/buffer.h"
#include "protocol/record.h"

#define NAME(constant, word, ...) #word,
const char *const language_names[LANGUAGE_COUNT] = {LANGUAGES(NAME)};

#define TRAITS(constant, word, ...) {.name = #word, __VA_ARGS__},
static const struct language_traits traits[LANGUAGE_COUNT] = {LANGUAGES(TRAITS)};

const struct language_traits *language_traits(enum language language)
{
    BUG_UNLESS((unsigned)language < LANGUAGE_COUNT);
    return &traits[language];
}

bool language_parse(const char *name, enum language *language, struct error *err)
{
    int index = names_find(language_names, LANGUAGE_COUNT, name);
    if (index >= 0) {
        *language = (enum language)index;
        return true;
    }
    AUTO_BUFFER struct buffer names = {0};
    for (int i = 0; i < LANGUAGE_COUNT; i++) {
        buffer_printf(&names, "%s%s", i ? ", " : "", language_names[i]);
    }
    return error_set(err, ERROR_INVALID, "there is no language \"%.40s\"; the languages are %s",
                     name, buffer_text(&names));
}

enum language language_of_json(const cJSON *object)
{
    int index = names_find(language_names, LANGUAGE_COUNT, json_string_or(object, "language", ""));
    return index < 0 ? LANGUAGE_CUDA : (enum language)index;
}

enum language language_of_path(const char *path)
{
    const char *suffix = strrchr(path, '.') ?: "";
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        if (strcasecmp(suffix, traits[language].suffix) == 0) {
            return language;
        }
    }
    return LANGUAGE_CUDA;
}

cJSON *languages_to_json(unsigned languages)
{
    cJSON *names = cJSON_CreateArray();
    for (int i = 0; i < LANGUAGE_COUNT; i++) {
        if (languages & LANGUAGE_BIT(i)) {
            cJSON_AddItemToArray(names, cJSON_CreateString(language_names[i]));
        }
    }
    return names;
}

unsigned languages_from_json(const cJSON *names)
{
    if (!cJSON_IsArray(names)) {
        return LANGUAGE_BIT(LANGUAGE_CUDA);
    }
    unsigned languages = 0;
    const cJSON *name;
    cJSON_ArrayForEach (name, names) {
        int index = names_find(language_names, LANGUAGE_COUNT, cJSON_GetStringValue(name) ?: "");
        languages |= index < 0 ? 0 : LANGUAGE_BIT(index);
    }
    return languages;
}
