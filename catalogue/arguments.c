#include "catalogue/arguments.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "catalogue/fields.h"

#define MAX_CHOICES 32
#define MAX_NAME_BYTES 32

static const char *const role_names[] = {
    [ROLE_INPUT] = "input", [ROLE_OUTPUT] = "output",       [ROLE_IN_PLACE] = "in_place",
    [ROLE_SIZE] = "size",   [ROLE_PARAMETER] = "parameter",
};

const char *argument_role_name(enum argument_role role)
{
    return role_names[role];
}

bool argument_is_array(const struct argument *argument)
{
    return argument_is_read(argument) || argument_is_written(argument);
}

bool argument_is_read(const struct argument *argument)
{
    return argument->role == ROLE_INPUT || argument->role == ROLE_IN_PLACE;
}

bool argument_is_read_only(const struct argument *argument)
{
    return argument->role == ROLE_INPUT && !argument->writable;
}

bool argument_is_written(const struct argument *argument)
{
    return argument->role == ROLE_OUTPUT || argument->role == ROLE_IN_PLACE;
}

size_t problem_find_argument(const struct problem *problem, const char *name)
{
    size_t index = 0;
    while (index < problem->argument_count && strcmp(problem->arguments[index].name, name) != 0) {
        index++;
    }
    return index;
}

static bool is_identifier(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_') {
        length++;
    }
    return !name[length] && length <= MAX_NAME_BYTES && !isdigit((unsigned char)*name);
}

static void read_declaration(struct fields *fields, struct argument *argument)
{
    const char *type_names[ELEMENT_TYPE_COUNT];
    for (enum element_type type = 0; type < ELEMENT_TYPE_COUNT; type++) {
        type_names[type] = element_describe(type)->name;
    }
    const struct problem *problem = fields->problem;
    argument->name = fields_string(fields, "name", REQUIRED);
    if (argument->name && !is_identifier(argument->name)) {
        fields_refuse(fields, "name", "must be a C identifier of at most %d characters",
                      MAX_NAME_BYTES);
    }
    if (argument->name &&
        problem_find_argument(problem, argument->name) < problem->argument_count) {
        fields_refuse(fields, "name", "is that of an earlier argument");
    }
    argument->type = fields_word(fields, "type", type_names, ELEMENT_TYPE_COUNT);
    argument->role = fields_word(fields, "role", role_names, ARRAY_COUNT(role_names));
    argument->rules->about = fields_string(fields, "about", REQUIRED);
}

static void read_choices(struct fields *fields, const struct argument *argument)
{
    const cJSON *list = fields_list(fields, "choices", OPTIONAL, MAX_CHOICES);
    if (!list) {
        return;
    }
    const struct element_info *type = element_describe(argument->type);
    double *choices = problem_own(fields->problem, memory_new(MAX_CHOICES, sizeof *choices));
    size_t count = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, list) {
        double choice = cJSON_GetNumberValue(item);
        if (!isfinite(choice) || (type->integer && choice != floor(choice)) ||
            (count && choice <= choices[count - 1])) {
            fields_refuse(fields, "choices", "must be values of type %s, rising", type->name);
        }
        choices[count++] = choice;
    }
    argument->rules->choices = choices;
    argument->rules->choice_count = count;
}

static void read_scalar(struct fields *fields, const struct argument *argument)
{
    struct argument_rules *rules = argument->rules;
    bool size = argument->role == ROLE_SIZE;
    if (!element_describe(argument->type)->integer &&
        (size || (argument->type != ELEMENT_FLOAT && argument->type != ELEMENT_DOUBLE))) {
        fields_refuse(fields, "type", "must be an integer type%s", size ? "" : ", float or double");
    }
    enum scope scope = size ? SCOPE_SIZES : SCOPE_SCALARS;
    rules->value = size ? fields_formula(fields, "value", OPTIONAL, scope) : NULL;
    if (!rules->value) {
        read_choices(fields, argument);
        enum presence limits = rules->choice_count ? OPTIONAL : REQUIRED;
        rules->min = fields_formula(fields, "min", limits, scope);
        rules->max = fields_formula(fields, "max", limits, scope);
        rules->step = rules->choice_count ? NULL : fields_formula(fields, "step", OPTIONAL, scope);
    }
    if (!size) {
        rules->draw_min = fields_formula(fields, "draw_min", OPTIONAL, scope);
        rules->draw_max = fields_formula(fields, "draw_max", OPTIONAL, scope);
    }
    rules->needs = formula_names(rules->value) | formula_names(rules->min) |
                   formula_names(rules->max) | formula_names(rules->step) |
                   formula_names(rules->draw_min) | formula_names(rules->draw_max);
}

static void read_array(struct fields *fields, struct argument *argument)
{
    struct argument_rules *rules = argument->rules;
    const cJSON *shape = fields_list(fields, "shape", REQUIRED, PROBLEM_MAX_DIMENSIONS);
    const cJSON *item;
    cJSON_ArrayForEach (item, shape) {
        rules->shape[rules->dimensions++] = fields_formula_from(fields, "shape", item, SCOPE_SIZES);
    }
    if (argument_is_read(argument)) {
        rules->min = fields_formula(fields, "min", REQUIRED, SCOPE_SCALARS);
        rules->max = fields_formula(fields, "max", REQUIRED, SCOPE_SCALARS);
        rules->drift = fields_share(fields, "drift", 0.45);
        rules->shrink = fields_share(fields, "shrink", 0.999);
        rules->spike = fields_formula(fields, "spike", OPTIONAL, SCOPE_SCALARS);
        rules->values = fields_string(fields, "values", OPTIONAL);
        argument->partly_read = fields_string(fields, "partly_read", OPTIONAL);
    }
    if (argument_is_written(argument)) {
        enum presence tolerance = element_describe(argument->type)->integer ? OPTIONAL : REQUIRED;
        rules->tolerance = fields_formula(fields, "tolerance", tolerance, SCOPE_SCALARS);
        rules->floor = fields_formula(fields, "floor", OPTIONAL, SCOPE_SCALARS);
        argument->guessable = fields_string(fields, "guessable", OPTIONAL);
    }
    argument->writable = argument->role == ROLE_INPUT && fields_bool(fields, "writable", false);
    argument->zeroed = argument->role == ROLE_OUTPUT && fields_bool(fields, "zeroed", false);
}

static bool order_scalars(struct problem *problem, struct error *err)
{
    struct problem_details *details = problem->details;
    uint32_t waiting = 0;
    for (size_t i = 0; i < problem->argument_count; i++) {
        waiting |= (uint32_t)!argument_is_array(&problem->arguments[i]) << i;
    }
    for (uint32_t before = 0; waiting != before;) {
        before = waiting;
        for (size_t i = 0; i < problem->argument_count; i++) {
            if (waiting >> i & 1 && !(problem->arguments[i].rules->needs & waiting)) {
                details->scalar_order[details->scalar_count++] = i;
                waiting &= ~(1U << i);
            }
        }
    }
    AUTO_BUFFER struct buffer names = {0};
    for (size_t i = 0; i < problem->argument_count; i++) {
        if (waiting >> i & 1) {
            buffer_printf(&names, "%s%s", names.bytes ? ", " : "", problem->arguments[i].name);
        }
    }
    return !waiting || error_set(err, ERROR_INVALID,
                                 "arguments: the limits of %s depend on each other in a circle",
                                 buffer_text(&names));
}

bool arguments_read(struct problem *problem, const cJSON *list, struct error *err)
{
    // A formula may name a later argument, so all are declared before any formula is read.
    struct fields fields[PROBLEM_MAX_ARGUMENTS];
    size_t count = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, list) {
        struct argument *argument = &problem->arguments[count];
        argument->rules = problem_own(problem, memory_new(1, sizeof *argument->rules));
        fields[count] = fields_open(problem, item, err);
        read_declaration(&fields[count], argument);
        if (fields[count].failed) {
            return error_prefix(err, "arguments[%zu] (%s)", count,
                                argument->name ? argument->name : "no name");
        }
        problem->argument_count = ++count;
    }

    bool writes = false;
    for (size_t i = 0; i < count; i++) {
        struct argument *argument = &problem->arguments[i];
        if (argument_is_array(argument)) {
            read_array(&fields[i], argument);
        } else {
            read_scalar(&fields[i], argument);
        }
        if (!fields_finish(&fields[i])) {
            return error_prefix(err, "arguments[%zu] (%s)", i, argument->name);
        }
        writes |= argument_is_written(argument);
    }
    return writes ? order_scalars(problem, err)
                  : error_set(err, ERROR_INVALID, "arguments: none is an output or in_place");
}
