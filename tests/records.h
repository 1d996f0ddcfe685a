// Tests look at results as users get them: as JSON.
#pragma once

#include <stdlib.h>

#include "protocol/result.h"
#include "tests/test.h"

// Frees the record.
static inline cJSON *take_as_json(const struct record_type *type, void *record)
{
    cJSON *json = record_to_json(type, record);
    record_free(type, record);
    return json;
}

static inline cJSON *take_items_as_json(const struct record_type *type, void *items, size_t count)
{
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++) {
        cJSON_AddItemToArray(array, take_as_json(type, (char *)items + i * type->bytes));
    }
    free(items);
    return array;
}

// These take what a function returns: a `struct name`, or a list of them.
#define AS_JSON(name, value) take_as_json(&name##_type, (struct name[]){value})
#define LIST_AS_JSON(name, value)                                                                  \
    __extension__({                                                                                \
        struct name##_list list_ = (value);                                                        \
        take_items_as_json(&name##_type, list_.items, list_.count);                                \
    })
