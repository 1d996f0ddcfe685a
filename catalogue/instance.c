#include "catalogue/instance.h"

#include <math.h>
#include <string.h>

#include "catalogue/random.h"
#include "catalogue/scalar.h"

#define MAX_ELEMENTS 0x1p48

static bool draw_parameter(const struct argument *argument, const double *scalars, uint64_t *random,
                           double *value, struct error *err)
{
    const struct argument_rules *rules = argument->rules;
    struct scalar_range allowed;
    if (!scalar_range(argument, scalars, &allowed, err)) {
        return false;
    }
    struct scalar_range drawn = allowed;
    if (rules->draw_min) {
        drawn.least =
            scalar_nearest(argument, &allowed, formula_evaluate(rules->draw_min, scalars));
    }
    if (rules->draw_max) {
        drawn.most = scalar_nearest(argument, &allowed, formula_evaluate(rules->draw_max, scalars));
    }
    if (drawn.least > drawn.most) {
        return error_set(err, ERROR_INVALID, "the \"draw_min\" of %s is above its \"draw_max\"",
                         argument->name);
    }
    *value = scalar_pick(argument, &drawn, random_next_share(random));
    return true;
}

// A formula that must give a finite number, 0 or more. Leaves *value alone where there is none.
static bool evaluate_amount(const struct formula *formula, const char *key, const double *scalars,
                            double *value, struct error *err)
{
    if (formula) {
        *value = formula_evaluate(formula, scalars);
    }
    return (isfinite(*value) && *value >= 0) ||
           error_set(err, ERROR_INVALID, "\"%s\" is %g, but must be finite and not negative", key,
                     *value);
}

static bool evaluate_shape(const struct argument_rules *rules, const double *scalars,
                           struct instance_argument *array, struct error *err)
{
    double elements = 1;
    for (size_t i = 0; i < rules->dimensions; i++) {
        double length = formula_evaluate(rules->shape[i], scalars);
        elements *= length;
        if (!(length >= 1 && length == floor(length) && elements <= MAX_ELEMENTS)) {
            return error_set(err, ERROR_INVALID,
                             "\"shape\" has %s = %.16g, which cannot be an array's length",
                             formula_text(rules->shape[i]), length);
        }
        array->shape[i] = (uint64_t)length;
    }
    array->dimensions = rules->dimensions;
    array->elements = (uint64_t)elements;
    return true;
}

static bool draw_data(const struct argument *argument, const double *scalars, uint64_t *random,
                      struct instance_data *data, struct error *err)
{
    const struct argument_rules *rules = argument->rules;
    const struct element_info *type = element_describe(argument->type);
    double min = formula_evaluate(rules->min, scalars);
    double max = formula_evaluate(rules->max, scalars);
    if (type->integer) {
        min = ceil(min);
        max = floor(max);
    }
    if (!(type->least <= min && min <= max && max <= type->most)) {
        return error_set(err, ERROR_INVALID,
                         "\"min\" and \"max\" are %.16g and %.16g, which is not a range of %s", min,
                         max, type->name);
    }
    if (!evaluate_amount(rules->spike, "spike", scalars, &data->spike, err)) {
        return false;
    }
    if (data->spike > type->most) {
        return error_set(err, ERROR_INVALID, "\"spike\" is %g, which does not fit %s", data->spike,
                         type->name);
    }

    double low = min + (max - min) * rules->drift * random_next_share(random);
    double high = max - (max - min) * rules->drift * random_next_share(random);
    // Shrinking towards the allowed value nearest to 0 keeps the stated range true.
    double anchor = fmin(fmax(0, min), max);
    double scale = 1 - rules->shrink * random_next_share(random);
    data->low = anchor + (low - anchor) * scale;
    data->high = anchor + (high - anchor) * scale;
    data->spike *= scale;
    if (type->integer) {
        *data = (struct instance_data){round(data->low), round(data->high), floor(data->spike)};
    }
    return true;
}

static bool draw_array(const struct argument *argument, const double *scalars, uint64_t *random,
                       struct instance_argument *array, struct error *err)
{
    const struct argument_rules *rules = argument->rules;
    if (!evaluate_shape(rules, scalars, array, err) ||
        (argument_is_read(argument) && !draw_data(argument, scalars, random, &array->data, err)) ||
        !evaluate_amount(rules->tolerance, "tolerance", scalars, &array->tolerance, err)) {
        return false;
    }
    array->floor = array->tolerance > 0 ? element_describe(argument->type)->underflow : 0;
    return evaluate_amount(rules->floor, "floor", scalars, &array->floor, err);
}

bool instance_draw(const struct problem *problem, const struct problem_case *chosen, uint64_t seed,
                   struct instance *instance, struct error *err)
{
    const struct problem_details *details = problem->details;
    double scalars[PROBLEM_MAX_ARGUMENTS];
    memcpy(scalars, chosen->scalars, sizeof scalars);
    *instance = (struct instance){0};

    for (size_t i = 0; i < details->scalar_count; i++) {
        size_t index = details->scalar_order[i];
        const struct argument *argument = &problem->arguments[index];
        if (isnan(scalars[index]) &&
            !draw_parameter(argument, scalars, &seed, &scalars[index], err)) {
            return false;
        }
        instance->arguments[index].value =
            argument->type == ELEMENT_FLOAT ? (float)scalars[index] : scalars[index];
    }
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        if (argument_is_array(argument) &&
            !draw_array(argument, scalars, &seed, &instance->arguments[i], err)) {
            return error_prefix(err, "arguments[%zu] (%s)", i, argument->name);
        }
    }
    return evaluate_amount(details->bytes, "bytes", scalars, &instance->bytes, err) &&
           evaluate_amount(details->operations, "operations", scalars, &instance->operations, err);
}
