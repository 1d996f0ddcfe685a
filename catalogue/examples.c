#include "catalogue/examples.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "catalogue/cases.h"
#include "catalogue/fields.h"
#include "catalogue/written.h"

// The judge's CPU works out a pattern's values, and an exported program lists them.
#define PATTERN_MAX_ELEMENTS 100000
#define PATTERN_MAX_NAME_BYTES 40

// Counts the values of lists nested in any way, and stores them where `values` is not NULL.
// Anything but a number, "inf" and "-inf" becomes NaN.
static size_t flatten(const cJSON *item, double *values)
{
    if (cJSON_IsArray(item)) {
        size_t count = 0;
        for (const cJSON *child = item->child; child; child = child->next) {
            count += flatten(child, values ? values + count : NULL);
        }
        return count;
    }
    const char *word = cJSON_IsString(item) ? item->valuestring : "";
    if (values) {
        *values = strcmp(word, "inf") == 0    ? INFINITY
                  : strcmp(word, "-inf") == 0 ? -INFINITY
                                              : cJSON_GetNumberValue(item);
    }
    return 1;
}

static const double *read_values(struct fields *fields, const struct argument *argument,
                                 const cJSON *list, size_t elements)
{
    size_t count = cJSON_IsArray(list) ? flatten(list, NULL) : 0;
    if (count != elements) {
        fields_refuse(fields, argument->name, "must be a list of %zu values, but has %zu", elements,
                      count);
        return NULL;
    }
    double *values = problem_own(fields->problem, memory_new(count, sizeof *values));
    flatten(list, values);
    return values;
}

// A list is checked in full. A formula is sampled, so that a site starts quickly; rounds check the
// rest. An example keeps a short one's values, for the problem's page.
static void check_input(struct fields *fields, const struct instance *instance,
                        struct problem_case *chosen, size_t argument)
{
    uint64_t elements = instance->arguments[argument].elements;
    bool whole = chosen->inputs[argument] || elements <= EXAMPLE_SHOWN_ELEMENTS;
    uint64_t count = whole ? elements : EXAMPLE_SHOWN_ELEMENTS;
    AUTO_FREE double *values = memory_new(count, sizeof *values);
    struct written_input input = {fields->problem, chosen, instance, 0, argument};
    fields->failed = !written_input_sample(&input, whole ? 1 : (elements - 1) / (count - 1), count,
                                           values, fields->err);
    if (whole && !chosen->inputs[argument] && !chosen->pattern) {
        chosen->inputs[argument] = problem_own(fields->problem, TAKE(values));
    }
}

static bool read_inputs(struct problem *problem, const cJSON *object,
                        const struct instance *instance, struct problem_case *chosen,
                        struct error *err)
{
    const struct formula **formulas =
        problem_own(problem, memory_new(problem->argument_count, sizeof(struct formula *)));
    chosen->input_formulas = formulas;
    enum presence presence = chosen->pattern ? OPTIONAL : REQUIRED;
    enum scope scope = chosen->pattern ? SCOPE_RANDOM : SCOPE_INDEX;
    struct fields fields = fields_open(problem, object, err);
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        size_t elements = instance->arguments[i].elements;
        const cJSON *member =
            argument_is_read(argument) ? fields_member(&fields, argument->name, presence) : NULL;
        if (member && chosen->pattern && elements > PATTERN_MAX_ELEMENTS) {
            fields_refuse(&fields, argument->name, "has %zu elements, and a pattern can write %d",
                          elements, PATTERN_MAX_ELEMENTS);
        } else if (cJSON_IsString(member) || (cJSON_IsNumber(member) && chosen->pattern)) {
            formulas[i] = fields_formula_from(&fields, argument->name, member, scope);
        } else if (member) {
            chosen->inputs[i] = read_values(&fields, argument, member, elements);
        }
        if (member && !fields.failed) {
            check_input(&fields, instance, chosen, i);
        }
    }
    return fields_finish(&fields);
}

static void check_output(struct fields *fields, const struct argument *argument,
                         const double *values, size_t count)
{
    const struct element_info *type = element_describe(argument->type);
    for (size_t i = 0; values && i < count; i++) {
        if (!element_holds(type, values[i])) {
            fields_refuse(fields, argument->name, "has something at index %zu that is no %s", i,
                          type->name);
        }
    }
}

static bool read_outputs(struct problem *problem, const cJSON *object,
                         const struct instance *instance, struct problem_case *example,
                         struct error *err)
{
    struct fields fields = fields_open(problem, object, err);
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        if (argument_is_written(argument)) {
            const cJSON *list = fields_member(&fields, argument->name, REQUIRED);
            example->outputs[i] =
                read_values(&fields, argument, list, instance->arguments[i].elements);
            check_output(&fields, argument, example->outputs[i], instance->arguments[i].elements);
        }
    }
    return fields_finish(&fields);
}

static bool is_short(const struct problem *problem, const struct instance *instance)
{
    bool is_short = true;
    for (size_t i = 0; i < problem->argument_count; i++) {
        is_short &= instance->arguments[i].elements <= EXAMPLE_SHOWN_ELEMENTS;
    }
    return is_short;
}

static bool read_scalars(const struct problem *problem, const cJSON *object,
                         struct problem_example *example, struct instance *instance,
                         struct error *err)
{
    struct problem_case *written = &example->written;
    struct error broken_limit;
    *written = case_blank(CASE_EXAMPLE);
    example->within_limits = case_read_scalars(problem, object, written, &broken_limit);
    if ((!example->within_limits && !case_read_any_sizes(problem, object, written, err)) ||
        !instance_draw(problem, written, 0, instance, err)) {
        return false;
    }
    example->is_short = is_short(problem, instance);
    return example->within_limits || example->is_short ||
           error_set(err, ERROR_INVALID,
                     "%s. Only an example whose arrays have up to %d elements may leave the limits",
                     broken_limit.message, EXAMPLE_SHOWN_ELEMENTS);
}

bool example_read(struct problem *problem, const cJSON *object, struct problem_example *example,
                  struct error *err)
{
    struct problem_case *written = &example->written;
    struct fields fields = fields_open(problem, object, err);
    const cJSON *scalars = fields_member(&fields, "scalars", REQUIRED);
    const cJSON *inputs = fields_member(&fields, "inputs", REQUIRED);
    const cJSON *outputs = fields_member(&fields, "outputs", OPTIONAL);
    example->answered = outputs;
    struct instance instance;
    return fields_finish(&fields) &&
           (read_scalars(problem, scalars, example, &instance, err) ||
            error_prefix(err, "scalars")) &&
           (read_inputs(problem, inputs, &instance, written, err) || error_prefix(err, "inputs")) &&
           (!outputs || read_outputs(problem, outputs, &instance, written, err) ||
            error_prefix(err, "outputs"));
}

// The name goes into messages, and into the text of an exported program.
static const char *read_name(struct fields *fields)
{
    const char *name = fields_string(fields, "name", REQUIRED);
    size_t length = 0;
    while (name &&
           (isalnum((unsigned char)name[length]) || (name[length] && strchr(" -", name[length])))) {
        length++;
    }
    if (name && (name[length] || length > PATTERN_MAX_NAME_BYTES)) {
        fields_refuse(fields, "name", "must be up to %d letters, digits, spaces and hyphens",
                      PATTERN_MAX_NAME_BYTES);
    }
    return name;
}

bool pattern_read(struct problem *problem, const cJSON *object, struct problem_case *pattern,
                  struct error *err)
{
    struct fields fields = fields_open(problem, object, err);
    pattern->pattern = read_name(&fields);
    const cJSON *scalars = fields_member(&fields, "scalars", REQUIRED);
    const cJSON *inputs = fields_member(&fields, "inputs", REQUIRED);
    if (cJSON_IsObject(inputs) && !inputs->child) {
        fields_refuse(&fields, "inputs",
                      "is empty; a case that only fixes scalars goes in \"cases\"");
    }
    struct instance instance;
    return fields_finish(&fields) &&
           (case_read_scalars(problem, scalars, pattern, err) || error_prefix(err, "scalars")) &&
           instance_draw(problem, pattern, 0, &instance, err) &&
           (read_inputs(problem, inputs, &instance, pattern, err) || error_prefix(err, "inputs"));
}
