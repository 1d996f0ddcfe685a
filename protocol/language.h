// The languages that a submission may be written in. Each has one row here, and one folder in
// judge/languages.
#pragma once

#include <stdbool.h>

#include "base/json.h"

struct comment_marks {
    const char *opening;
    const char *closing;
};

struct language_traits {
    const char *name;                 // in messages, the API and the database
    const char *title;                // for people
    const char *suffix;               // of its files
    const char *quotes;               // each opens and closes a string
    struct comment_marks comments[4]; // ends with an empty one
};

// The first is the default, and every judge has it. The queue stores their places, so add at the
// end.
#define LANGUAGES(ROW)                                                                             \
    ROW(CUDA, cuda, .title = "CUDA", .suffix = ".cu", .quotes = "\"",                              \
        .comments = {{"//", "\n"}, {"/*", "*/"}})                                                  \
    ROW(TRITON, triton, .title = "Triton", .suffix = ".py", .quotes = "\"'",                       \
        .comments = {{"#", "\n"}, {"\"\"\"", "\"\"\""}, {"'''", "'''"}})

#define LANGUAGE_CONSTANT(constant, ...) LANGUAGE_##constant,
enum language {
    LANGUAGES(LANGUAGE_CONSTANT) LANGUAGE_COUNT,
};

// A set of languages is an `unsigned` with one of these for each.
#define LANGUAGE_BIT(language) (1U << (language))
#define LANGUAGES_ALL (LANGUAGE_BIT(LANGUAGE_COUNT) - 1)

extern const char *const language_names[LANGUAGE_COUNT];

const struct language_traits *language_traits(enum language language);
// Fails with ERROR_INVALID, listing the names.
MUST_USE bool language_parse(const char *name, enum language *language, struct error *err);
// That which an object's member `language` names, or else the default.
enum language language_of_json(const cJSON *object);
// By its suffix, in either case. A file with any other is in the default language.
enum language language_of_path(const char *path);

// A set as a list of names.
MUST_USE cJSON *languages_to_json(unsigned languages);
// Passes over names that it does not know. Without a list, it is the default language alone.
unsigned languages_from_json(const cJSON *names);
