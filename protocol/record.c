#include "protocol/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define EXACT_INTEGER_MAX 0x1p53

// Every list has this layout.
struct items {
    char *first;
    size_t count;
};

// The room is the next power of two, so a list need not record it.
void *items_grow(void *items, size_t count, size_t item_bytes)
{
    char *grown =
        count & (count - 1) ? items : memory_resize(items, count ? 2 * count : 1, item_bytes);
    memset(grown + count * item_bytes, 0, item_bytes);
    return grown;
}

void text_list_add(struct text_list *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = string_vformat(format, arguments);
    va_end(arguments);
    *ITEMS_ADD(list) = text;
}

int names_find(const char *const *names, int count, const char *name)
{
    for (int i = 0; i < count; i++) {
        if (names[i] && strcmp(names[i], name) == 0) {
            return i;
        }
    }
    return -1;
}

const struct field *record_field(const struct record_type *type, const char *key)
{
    for (size_t i = 0; i < type->field_count; i++) {
        if (strcmp(type->fields[i].key, key) == 0) {
            return &type->fields[i];
        }
    }
    return NULL;
}

static size_t value_bytes(const struct field *field)
{
    static const size_t bytes[] = {
        [FIELD_BOOL] = sizeof(bool),     [FIELD_INTEGER] = sizeof(int64_t),
        [FIELD_NUMBER] = sizeof(double), [FIELD_TEXT] = sizeof(char *),
        [FIELD_ENUM] = sizeof(unsigned), [FIELD_JSON] = sizeof(cJSON *)};
    return field->type == FIELD_RECORD ? field->record->bytes : bytes[field->type];
}

// The values that a member holds, whatever its shape.
static struct items items_of(const struct field *field, const void *record)
{
    char *member = (char *)record + field->offset;
    struct items items = {member, field->shape == SHAPE_DIM3 ? 3 : 1};
    if (field->shape == SHAPE_LIST) {
        memcpy(&items, member, sizeof items);
    } else if (field->shape == SHAPE_POINTER) {
        memcpy(&items.first, member, sizeof items.first);
        items.count = items.first != NULL;
    }
    return items;
}

static bool is_array(const struct field *field)
{
    return field->shape == SHAPE_LIST || field->shape == SHAPE_DIM3;
}

static bool must_be(const char *what, struct error *err)
{
    return error_set(err, ERROR_INVALID, "must be %s", what);
}

static bool read_enum(const struct field *field, const cJSON *json, unsigned *value,
                      struct error *err)
{
    if (!cJSON_IsString(json)) {
        return must_be("a string", err);
    }
    int index = names_find(field->names, field->name_count, json->valuestring);
    *value = index < 0 ? 0 : (unsigned)index;
    return index >= 0 || !field->names[0] ||
           error_set(err, ERROR_INVALID, "there is no \"%.40s\"", json->valuestring);
}

static bool read_value(const struct field *field, const cJSON *json, void *value, struct error *err)
{
    double number = cJSON_GetNumberValue(json);
    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)value = cJSON_IsTrue(json);
        return cJSON_IsBool(json) || must_be("true or false", err);
    case FIELD_INTEGER:
        *(int64_t *)value = (int64_t)fmax(-EXACT_INTEGER_MAX, fmin(number, EXACT_INTEGER_MAX));
        return number == floor(number) || must_be("a whole number", err);
    case FIELD_NUMBER:
        *(double *)value = number;
        return isfinite(number) || must_be("a number", err);
    case FIELD_TEXT:
        *(const char **)value = string_copy(cJSON_GetStringValue(json) ?: "");
        return cJSON_IsString(json) || must_be("a string", err);
    case FIELD_ENUM:
        return read_enum(field, json, value, err);
    case FIELD_JSON:
        *(cJSON **)value = cJSON_Duplicate(json, true);
        return cJSON_IsObject(json) || must_be("an object", err);
    default:
        return record_from_json(field->record, json, value, err);
    }
}

static bool read_member(const struct field *field, const cJSON *json, void *record,
                        struct error *err)
{
    size_t bytes = value_bytes(field);
    struct items items = items_of(field, record);
    if (is_array(field) && !cJSON_IsArray(json)) {
        return must_be("an array", err);
    }
    if (field->shape == SHAPE_DIM3 && cJSON_GetArraySize(json) != 3) {
        return must_be("an array of three", err);
    }
    if (field->shape == SHAPE_POINTER) {
        items.first = memory_new(1, bytes);
        memcpy((char *)record + field->offset, &items.first, sizeof items.first);
    }
    if (!is_array(field)) {
        return read_value(field, json, items.first, err);
    }
    size_t index = 0;
    for (const cJSON *item = json->child; item; item = item->next, index++) {
        if (field->shape == SHAPE_LIST) {
            items = (struct items){items_grow(items.first, index, bytes), index + 1};
            memcpy((char *)record + field->offset, &items, sizeof items);
        }
        if (!read_value(field, item, items.first + index * bytes, err)) {
            return false;
        }
    }
    return true;
}

static bool fill_missing(const struct field *field, void *record, struct error *err)
{
    if (field->optional || field->shape != SHAPE_ONE) {
        return true;
    }
    if (field->type == FIELD_TEXT) {
        *(const char **)items_of(field, record).first = string_copy("");
    }
    return field->type != FIELD_ENUM || !field->names[0] ||
           error_set(err, ERROR_INVALID, "is missing");
}

bool record_from_json(const struct record_type *type, const cJSON *json, void *record,
                      struct error *err)
{
    if (!cJSON_IsObject(json)) {
        return must_be("an object", err);
    }
    for (const struct field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        const cJSON *member = json_member(json, field->key);
        // That is how cJSON prints a number that is not finite.
        bool given = member && !cJSON_IsNull(member);
        if (!(given ? read_member(field, member, record, err) : fill_missing(field, record, err))) {
            return error_prefix(err, "\"%s\"", field->key);
        }
        if (field->flag_offset) {
            ((bool *)record)[field->flag_offset] = given;
        }
    }
    return true;
}

static cJSON *print_text(const char *bytes)
{
    AUTO_FREE char *text = text_from_bytes(bytes, strlen(bytes));
    return cJSON_CreateString(text);
}

// NULL for an enum's nameless value.
static cJSON *print_value(const struct field *field, const void *value)
{
    switch (field->type) {
    case FIELD_BOOL:
        return cJSON_CreateBool(*(const bool *)value);
    case FIELD_INTEGER:
        return cJSON_CreateNumber((double)*(const int64_t *)value);
    case FIELD_NUMBER:
        return cJSON_CreateNumber(*(const double *)value);
    case FIELD_TEXT:
        return print_text(*(const char *const *)value ?: "");
    case FIELD_ENUM: {
        unsigned index = *(const unsigned *)value;
        BUG_UNLESS(index < (unsigned)field->name_count);
        return field->names[index] ? cJSON_CreateString(field->names[index]) : NULL;
    }
    case FIELD_JSON:
        return cJSON_Duplicate(*(const cJSON *const *)value, true);
    default:
        return record_to_json(field->record, value);
    }
}

static bool is_present(const struct field *field, const void *record)
{
    struct items items = items_of(field, record);
    if (!field->optional || (field->flag_offset && ((const bool *)record)[field->flag_offset])) {
        return true;
    }
    if (field->shape == SHAPE_POINTER || field->shape == SHAPE_LIST) {
        return items.count > 0;
    }
    static const int64_t zeros[3];
    return memcmp(items.first, zeros, items.count * value_bytes(field)) != 0;
}

void record_add_members(const struct record_type *type, const void *record, cJSON *object)
{
    for (const struct field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        if (!is_present(field, record)) {
            continue;
        }
        struct items items = items_of(field, record);
        cJSON *member = is_array(field) ? cJSON_CreateArray() : print_value(field, items.first);
        for (size_t i = 0; is_array(field) && i < items.count; i++) {
            cJSON_AddItemToArray(member, print_value(field, items.first + i * value_bytes(field)));
        }
        cJSON_AddItemToObjectCS(object, field->key, member);
    }
}

cJSON *record_to_json(const struct record_type *type, const void *record)
{
    cJSON *object = cJSON_CreateObject();
    record_add_members(type, record, object);
    return object;
}

static void free_value(const struct field *field, void *value)
{
    if (field->type == FIELD_TEXT) {
        free(*(char **)value);
    } else if (field->type == FIELD_JSON) {
        cJSON_Delete(*(cJSON **)value);
    } else if (field->type == FIELD_RECORD) {
        record_free(field->record, value);
    }
}

void record_free(const struct record_type *type, void *record)
{
    for (const struct field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        struct items items = items_of(field, record);
        for (size_t i = 0; i < items.count; i++) {
            free_value(field, items.first + i * value_bytes(field));
        }
        if (field->shape == SHAPE_POINTER || field->shape == SHAPE_LIST) {
            free(items.first);
        }
    }
    memset(record, 0, type->bytes);
}
