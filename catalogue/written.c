#include "catalogue/written.h"

#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "catalogue/rules.h"

bool case_writes_input(const struct problem_case *chosen, size_t argument)
{
    return chosen->inputs[argument] || (chosen->input_formulas && chosen->input_formulas[argument]);
}

bool case_draws_inputs(const struct problem *problem, const struct problem_case *chosen)
{
    bool draws = !chosen->input_formulas;
    for (size_t i = 0; i < problem->argument_count; i++) {
        draws |= argument_is_read(&problem->arguments[i]) && !case_writes_input(chosen, i);
    }
    return draws;
}

static bool check_values(const struct argument *argument, const double *scalars, uint64_t stride,
                         uint64_t count, const double *values, struct error *err)
{
    const struct argument_rules *rules = argument->rules;
    const struct element_info *type = element_describe(argument->type);
    double min = formula_evaluate(rules->min, scalars);
    double max = formula_evaluate(rules->max, scalars);
    double spike = rules->spike ? formula_evaluate(rules->spike, scalars) : -1;
    for (uint64_t i = 0; i < count; i++) {
        if (!element_holds(type, values[i])) {
            return error_set(err, ERROR_INVALID,
                             "\"%s\" has something at index %" PRIu64 " that is no %s",
                             argument->name, i * stride, type->name);
        }
        if (!rules->values && (values[i] < min || values[i] > max) && fabs(values[i]) > spike) {
            return error_set(err, ERROR_INVALID,
                             "\"%s\" has %g, outside its range of %g to %g, at index %" PRIu64,
                             argument->name, values[i], min, max, i * stride);
        }
    }
    return true;
}

bool written_input_sample(const struct written_input *input, uint64_t stride, uint64_t count,
                          double *values, struct error *err)
{
    const struct problem_case *chosen = input->chosen;
    const double *listed = chosen->inputs[input->argument];
    double names[PROBLEM_MAX_ARGUMENTS + 1];
    for (size_t i = 0; i < PROBLEM_MAX_ARGUMENTS; i++) {
        names[i] =
            isnan(chosen->scalars[i]) ? input->instance->arguments[i].value : chosen->scalars[i];
    }
    // Each array reads the generator's sequence from a place far from the others'.
    struct formula_random random = {input->seed,
                                    input->seed + (input->argument + 1) * 0xD1B54A32D192ED03};
    for (uint64_t i = 0; i < count; i++) {
        names[PROBLEM_MAX_ARGUMENTS] = (double)(i * stride);
        values[i] = listed ? listed[i * stride]
                           : formula_draw(chosen->input_formulas[input->argument], names, &random);
    }
    return check_values(&input->problem->arguments[input->argument], names, stride, count, values,
                        err);
}

bool written_input_values(const struct written_input *input, double **values, struct error *err)
{
    uint64_t elements = input->instance->arguments[input->argument].elements;
    *values = memory_new(elements, sizeof **values);
    return written_input_sample(input, 1, elements, *values, err) ||
           error_prefix(err, "%s/problem.json: with %s", input->problem->slug,
                        input->chosen->label);
}
