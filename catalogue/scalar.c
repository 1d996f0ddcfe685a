#include "catalogue/scalar.h"

#include <math.h>

#include "base/buffer.h"

// Lets 0.1 + 2 * 0.1 count as 0.3.
#define STEP_SLACK 1e-9

static bool in_range(const struct scalar_range *range, double value)
{
    return value >= range->least && value <= range->most;
}

static void narrow_to_choices(const struct argument_rules *rules, struct scalar_range *range)
{
    struct scalar_range narrowed = {INFINITY, -INFINITY, 0};
    for (size_t i = 0; i < rules->choice_count; i++) {
        if (in_range(range, rules->choices[i])) {
            narrowed.least = fmin(narrowed.least, rules->choices[i]);
            narrowed.most = rules->choices[i];
        }
    }
    *range = narrowed;
}

bool scalar_range(const struct argument *argument, const double *scalars,
                  struct scalar_range *range, struct error *err)
{
    const struct argument_rules *rules = argument->rules;
    const struct element_info *type = element_describe(argument->type);
    double min = rules->min ? formula_evaluate(rules->min, scalars) : type->least;
    double max = rules->max ? formula_evaluate(rules->max, scalars) : type->most;
    double step = rules->step ? formula_evaluate(rules->step, scalars) : type->integer;
    if (rules->step && !(step > 0 && isfinite(step) && (!type->integer || step == floor(step)))) {
        return error_set(err, ERROR_INVALID, "the \"step\" of %s is %g, which is not a positive %s",
                         argument->name, step, type->name);
    }
    *range = (struct scalar_range){type->integer ? ceil(min) : min, max, step};
    if (rules->choice_count) {
        narrow_to_choices(rules, range);
    } else if (step > 0) {
        range->most = range->least + step * floor((max - range->least) / step + STEP_SLACK);
    }
    if (!(range->least <= range->most)) {
        return error_set(err, ERROR_INVALID,
                         "%s has no value from its \"min\", %.16g, to its \"max\", %.16g",
                         argument->name, min, max);
    }
    return (range->least >= type->least && range->most <= type->most) ||
           error_set(err, ERROR_INVALID, "the \"min\" or \"max\" of %s does not fit %s",
                     argument->name, type->name);
}

double scalar_nearest(const struct argument *argument, const struct scalar_range *range,
                      double wish)
{
    const struct argument_rules *rules = argument->rules;
    wish = fmin(fmax(wish, range->least), range->most);
    if (!rules->choice_count) {
        return range->step > 0
                   ? range->least + range->step * round((wish - range->least) / range->step)
                   : wish;
    }
    double nearest = range->least;
    for (size_t i = 0; i < rules->choice_count; i++) {
        if (fabs(rules->choices[i] - wish) < fabs(nearest - wish)) {
            nearest = rules->choices[i];
        }
    }
    return nearest;
}

double scalar_pick(const struct argument *argument, const struct scalar_range *range, double share)
{
    const struct argument_rules *rules = argument->rules;
    if (rules->choice_count) {
        size_t below = 0;
        size_t within = 0;
        for (size_t i = 0; i < rules->choice_count; i++) {
            below += rules->choices[i] < range->least;
            within += in_range(range, rules->choices[i]);
        }
        return rules->choices[below + (size_t)(share * (double)within)];
    }
    double span = range->most - range->least;
    return range->least + (range->step > 0
                               ? range->step * floor(share * (round(span / range->step) + 1))
                               : share * span);
}

bool scalar_settle(const struct problem *problem, size_t index, double wish, double *scalars,
                   struct error *err)
{
    const struct argument *argument = &problem->arguments[index];
    if (argument->rules->value) {
        scalars[index] = formula_evaluate(argument->rules->value, scalars);
        return scalar_check(argument, scalars, scalars[index], err) ||
               error_prefix(err, "the \"value\" of %s", argument->name);
    }
    struct scalar_range range;
    if (!scalar_range(argument, scalars, &range, err)) {
        return false;
    }
    scalars[index] = scalar_nearest(argument, &range, wish);
    return true;
}

static void describe_limit(struct buffer *text, const char *relation, double limit,
                           const struct formula *formula)
{
    buffer_printf(text, "%s %.16g", relation, limit);
    if (formula_names(formula)) {
        buffer_printf(text, " (%s)", formula_text(formula));
    }
}

bool scalar_check(const struct argument *argument, const double *scalars, double value,
                  struct error *err)
{
    const struct argument_rules *rules = argument->rules;
    bool integer = element_describe(argument->type)->integer;
    struct scalar_range range;
    if (!scalar_range(argument, scalars, &range, err)) {
        return false;
    }
    double slack = integer ? 0 : range.step * STEP_SLACK;
    AUTO_BUFFER struct buffer rule = {0};
    if (!isfinite(value) || (integer && value != floor(value))) {
        buffer_puts(&rule, integer ? "a whole number" : "finite");
    } else if (fabs(scalar_nearest(argument, &range, value) - value) <= slack) {
        return true;
    } else if (value < range.least) {
        describe_limit(&rule, "at least", range.least, rules->min);
    } else if (value > range.most) {
        describe_limit(&rule, "at most", range.most, rules->max);
    } else if (rules->choice_count) {
        for (size_t i = 0; i < rules->choice_count; i++) {
            buffer_printf(&rule, "%s %.16g", i ? "," : "one of", rules->choices[i]);
        }
    } else {
        buffer_printf(&rule, "%.16g plus ", range.least);
        describe_limit(&rule, "a multiple of", range.step, rules->step);
    }
    return error_set(err, ERROR_INVALID, "%s is %.16g, but must be %s", argument->name, value,
                     buffer_text(&rule));
}
