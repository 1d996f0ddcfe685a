// Reads the members of one object of problem.json. The first mistake is kept and later reads do
// nothing, so a caller lists the fields and then asks fields_finish. What is read belongs to the
// problem.
#pragma once

#include "catalogue/rules.h"

#define FIELDS_MAX_KEYS 24

struct fields {
    struct problem *problem;
    const cJSON *object;
    struct error *err;
    bool failed;
    const char *asked[FIELDS_MAX_KEYS];
    size_t asked_count;
};

enum presence {
    OPTIONAL,
    REQUIRED,
};

// The names that a formula may use.
enum scope {
    SCOPE_SIZES,
    SCOPE_SCALARS,
    SCOPE_INDEX,  // the scalars and, as name PROBLEM_MAX_ARGUMENTS, i
    SCOPE_RANDOM, // those, and the random functions
};

struct fields fields_open(struct problem *problem, const cJSON *object, struct error *err);
// Fails on the first mistake, and on a key that is repeated or that nothing asked for.
MUST_USE bool fields_finish(struct fields *fields);
// Records that the member `key` is wrong, unless something already is.
void fields_refuse(struct fields *fields, const char *key, const char *format, ...) PRINTF_LIKE(3);

// These give NULL, false or 0 for a member that is absent or wrong.
const cJSON *fields_member(struct fields *fields, const char *key, enum presence presence);
// A required list may not be empty.
const cJSON *fields_list(struct fields *fields, const char *key, enum presence presence, int most);
const char *fields_string(struct fields *fields, const char *key, enum presence presence);
struct string_list fields_strings(struct fields *fields, const char *key);
// The index of the member among `words`. It is required.
size_t fields_word(struct fields *fields, const char *key, const char *const *words, size_t count);
bool fields_bool(struct fields *fields, const char *key, bool otherwise);
// A number from 0 to `most`.
double fields_share(struct fields *fields, const char *key, double most);
const struct formula *fields_formula(struct fields *fields, const char *key, enum presence presence,
                                     enum scope scope);
// The same for `item`, which is the member `key` or lies within it.
const struct formula *fields_formula_from(struct fields *fields, const char *key, const cJSON *item,
                                          enum scope scope);
