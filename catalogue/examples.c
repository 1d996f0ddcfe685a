#include "catalogue/examples.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "catalogue/cases.h"
#include "catalogue/fields.h"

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

static void check_type(struct fields *fields, const struct argument *argument, const double *values,
                       size_t count)
{
    const struct element_info *type = element_describe(argument->type);
    for (size_t i = 0; i < count; i++) {
        bool fits = values[i] >= type->least && values[i] <= type->most;
        if (type->integer ? !fits || values[i] != floor(values[i]) : !fits && !isinf(values[i])) {
            fields_refuse(fields, argument->name, "has something at index %zu that is no %s", i,
                          type->name);
        }
    }
}

// An example may not contradict the range that the problem's page states.
static void check_range(struct fields *fields, const struct argument *argument,
                        const double *scalars, const double *values, size_t count)
{
    const struct argument_rules *rules = argument->rules;
    double min = formula_evaluate(rules->min, scalars);
    double max = formula_evaluate(rules->max, scalars);
    double spike = rules->spike ? formula_evaluate(rules->spike, scalars) : -1;
    for (size_t i = 0; i < count && !rules->values; i++) {
        if ((values[i] < min || values[i] > max) && fabs(values[i]) > spike) {
            fields_refuse(fields, argument->name, "has %g, outside its range of %g to %g",
                          values[i], min, max);
        }
    }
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
    check_type(fields, argument, values, count);
    return values;
}

static bool read_inputs(struct problem *problem, const cJSON *object,
                        const struct instance *instance, struct problem_case *example,
                        struct error *err)
{
    const struct formula **formulas =
        problem_own(problem, memory_new(problem->argument_count, sizeof(struct formula *)));
    example->input_formulas = formulas;
    struct fields fields = fields_open(problem, object, err);
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        size_t elements = instance->arguments[i].elements;
        const cJSON *member =
            argument_is_read(argument) ? fields_member(&fields, argument->name, REQUIRED) : NULL;
        if (cJSON_IsString(member)) {
            formulas[i] = fields_formula_from(&fields, argument->name, member, SCOPE_INDEX);
        } else if (member) {
            example->inputs[i] = read_values(&fields, argument, member, elements);
        }
        if (formulas[i] && elements <= EXAMPLE_SHOWN_ELEMENTS) {
            double *values = problem_own(problem, memory_new(elements, sizeof *values));
            instance_example_input(example, i, elements, values);
            check_type(&fields, argument, values, elements);
            example->inputs[i] = values;
        }
        if (example->inputs[i]) {
            check_range(&fields, argument, example->scalars, example->inputs[i], elements);
        }
    }
    return fields_finish(&fields);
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
        }
    }
    return fields_finish(&fields);
}

bool example_read(struct problem *problem, const cJSON *object, struct problem_case *example,
                  struct error *err)
{
    struct fields fields = fields_open(problem, object, err);
    const cJSON *scalars = fields_member(&fields, "scalars", REQUIRED);
    const cJSON *inputs = fields_member(&fields, "inputs", REQUIRED);
    const cJSON *outputs = fields_member(&fields, "outputs", REQUIRED);
    struct instance instance;
    return fields_finish(&fields) &&
           (case_read_scalars(problem, scalars, example, err) || error_prefix(err, "scalars")) &&
           instance_draw(problem, example, 0, &instance, err) &&
           (read_inputs(problem, inputs, &instance, example, err) || error_prefix(err, "inputs")) &&
           (read_outputs(problem, outputs, &instance, example, err) ||
            error_prefix(err, "outputs"));
}
