// Structs that are read from JSON and printed as JSON by a table of their members.
//
// A record owns all that it points to, and a zeroed one is empty. An optional member is absent
// where it is zero, unless its `has_` flag says that the zero is meant. SET gives a value and the
// flag.
#pragma once

#include <stddef.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"

enum field_type {
    FIELD_BOOL,
    FIELD_INTEGER, // int64_t
    FIELD_NUMBER,  // double
    FIELD_TEXT,    // const char *, of any bytes; what is not UTF-8 is printed as U+FFFD
    FIELD_ENUM,
    FIELD_RECORD,
    FIELD_JSON, // cJSON *: an object whose members are not known in advance
};

enum field_shape {
    SHAPE_ONE,
    SHAPE_POINTER, // to one, or NULL
    SHAPE_LIST,    // a struct of `items` and `count`
    SHAPE_DIM3,    // an array of three
};

struct field {
    const char *key;
    enum field_type type;
    enum field_shape shape;
    size_t offset;
    size_t flag_offset; // of its `has_` flag, or 0
    const struct record_type *record;
    // Of an enum. Where the first is NULL, that value stands for any name that is not listed.
    const char *const *names;
    int name_count;
    bool optional;
    bool is_public;
};

struct record_type {
    size_t bytes;
    const struct field *fields;
    size_t field_count;
};

#define RECORD_TYPE(type, fields) {sizeof(type), fields, ARRAY_COUNT(fields)}

struct text_list {
    const char **items;
    size_t count;
};

struct integer_list {
    int64_t *items;
    size_t count;
};

struct number_list {
    double *items;
    size_t count;
};

// Fills a zeroed record, which the caller frees even after a failure. Unknown members are dropped.
// A required one that is missing is left zero, or "" if it is text. Fails with ERROR_INVALID,
// naming the member, on a value of the wrong type, and on an enum that is not one of its names and
// must be.
MUST_USE bool record_from_json(const struct record_type *type, const cJSON *json, void *record,
                               struct error *err);
MUST_USE cJSON *record_to_json(const struct record_type *type, const void *record);
void record_add_members(const struct record_type *type, const void *record, cJSON *object);
// Leaves it zeroed.
void record_free(const struct record_type *type, void *record);
// NULL where the type has no such member.
const struct field *record_field(const struct record_type *type, const char *key);

// The index of a name, or -1. Any of `names` may be NULL.
int names_find(const char *const *names, int count, const char *name);

#define SET(record, member, value) ((record)->member = (value), (record)->has_##member = true)

// These two take an array of three integers of any type.
#define DIM3_OF(sides) {(sides)[0], (sides)[1], (sides)[2]}
#define SET_DIM3(record, member, sides)                                                            \
    (memcpy((record)->member, (int64_t[])DIM3_OF(sides), sizeof(record)->member),                  \
     (record)->has_##member = true)

// Yields an optional record, which it makes where there is none.
#define ENSURE(pointer) ((pointer) = (pointer) ?: memory_new(1, sizeof *(pointer)))

// Appends a zeroed item to a list, and yields its address, which holds until the next is added.
#define ITEMS_ADD(list)                                                                            \
    ((list)->items = items_grow((list)->items, (list)->count, sizeof *(list)->items),              \
     &(list)->items[(list)->count++])
MUST_USE void *items_grow(void *items, size_t count, size_t item_bytes)
    __attribute__((returns_nonnull));

#define FOR_ITEMS(item, list)                                                                      \
    for (__typeof__(*(list)->items) *(item) = (list)->items;                                       \
         (item) && (item) < (list)->items + (list)->count; (item)++)

void text_list_add(struct text_list *list, const char *format, ...) PRINTF_LIKE(2);
