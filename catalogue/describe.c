#include "catalogue/describe.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "catalogue/arguments.h"
#include "catalogue/instance.h"
#include "catalogue/scalar.h"

char *describe_signature(const struct problem *problem)
{
    struct buffer text = {0};
    buffer_puts(&text, "extern \"C\" void solve(");
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        buffer_printf(&text, "%s%s%s%s %s", i ? ", " : "",
                      argument_is_read_only(argument) ? "const " : "",
                      element_describe(argument->type)->name,
                      argument_is_array(argument) ? "*" : "", argument->name);
    }
    buffer_puts(&text, ")");
    return buffer_take(&text);
}

// Adds the text to a list, and empties it.
static void add_line(cJSON *list, struct buffer *text)
{
    cJSON_AddItemToArray(list, cJSON_CreateString(buffer_text(text)));
    buffer_free(text);
}

// Long whole numbers get commas.
static void write_number(struct buffer *text, double number)
{
    if (number != floor(number) || fabs(number) < 10000 || fabs(number) > 0x1p53) {
        buffer_printf(text, "%.7g", number);
        return;
    }
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%.0f", fabs(number));
    buffer_puts(text, number < 0 ? "-" : "");
    for (int i = 0; i < count; i++) {
        buffer_printf(text, "%s%c", i && (count - i) % 3 == 0 ? "," : "", digits[i]);
    }
}

static void write_formula(struct buffer *text, const char *before, const struct formula *formula)
{
    buffer_puts(text, before);
    if (formula_names(formula)) {
        buffer_puts(text, formula_text(formula));
    } else {
        write_number(text, formula_evaluate(formula, NULL));
    }
}

static void write_scalar_limits(struct buffer *text, const struct argument *argument)
{
    const struct argument_rules *rules = argument->rules;
    if (rules->value) {
        buffer_puts(text, argument->name);
        write_formula(text, " = ", rules->value);
    } else if (rules->choice_count) {
        buffer_puts(text, argument->name);
        for (size_t i = 0; i < rules->choice_count; i++) {
            buffer_puts(text, i == 0 ? " is " : i + 1 < rules->choice_count ? ", " : " or ");
            write_number(text, rules->choices[i]);
        }
        if (rules->min) {
            write_formula(text, ", and at least ", rules->min);
        }
        if (rules->max) {
            write_formula(text, ", and at most ", rules->max);
        }
    } else {
        write_formula(text, "", rules->min);
        buffer_printf(text, " ≤ %s", argument->name);
        write_formula(text, " ≤ ", rules->max);
        if (rules->step) {
            bool multiple = strcmp(formula_text(rules->step), formula_text(rules->min)) == 0;
            write_formula(text, multiple ? ", a multiple of " : ", in steps of ", rules->step);
        }
    }
}

static void write_input_range(struct buffer *text, const struct argument *argument)
{
    const struct argument_rules *rules = argument->rules;
    if (rules->values) {
        buffer_printf(text, "%s: %s", argument->name, rules->values);
        return;
    }
    write_formula(text, "", rules->min);
    buffer_printf(text, " ≤ %s[i]", argument->name);
    write_formula(text, " ≤ ", rules->max);
    if (rules->spike) {
        write_formula(text, ", except for a few values of magnitude up to ", rules->spike);
    }
}

static void add_constraints(cJSON *list, const struct problem *problem)
{
    AUTO_BUFFER struct buffer text = {0};
    for (size_t i = 0; i < problem->argument_count; i++) {
        if (!argument_is_array(&problem->arguments[i])) {
            write_scalar_limits(&text, &problem->arguments[i]);
            add_line(list, &text);
        }
    }
    for (size_t i = 0; i < problem->argument_count; i++) {
        if (argument_is_read(&problem->arguments[i])) {
            write_input_range(&text, &problem->arguments[i]);
            add_line(list, &text);
        }
    }
    if (problem->forbids_cub_and_thrust) {
        buffer_puts(&text, "CUB and Thrust may not be included, even through another header");
        add_line(list, &text);
    }
}

static bool is_zero(const struct formula *formula)
{
    return !formula || (!formula_names(formula) && formula_evaluate(formula, NULL) == 0);
}

static void write_accuracy(struct buffer *text, const struct argument *argument)
{
    const struct argument_rules *rules = argument->rules;
    buffer_puts(text, argument->name);
    if (is_zero(rules->tolerance) && is_zero(rules->floor)) {
        buffer_puts(text, " must be exact.");
        return;
    }
    buffer_puts(text, ": an element may be off by ");
    if (!is_zero(rules->tolerance)) {
        bool varies = formula_names(rules->tolerance);
        write_formula(text, varies ? "(" : "", rules->tolerance);
        buffer_puts(text, varies ? ")" : "");
        buffer_puts(text, " × its magnitude (its absolute value, or more where terms can cancel or "
                          "rounding builds up)");
    }
    if (!is_zero(rules->floor)) {
        write_formula(text, is_zero(rules->tolerance) ? "" : ", plus ", rules->floor);
    }
    buffer_puts(text, ".");
}

static void add_accuracy(cJSON *list, const struct problem *problem)
{
    AUTO_BUFFER struct buffer text = {0};
    for (size_t i = 0; i < problem->argument_count; i++) {
        if (argument_is_written(&problem->arguments[i])) {
            write_accuracy(&text, &problem->arguments[i]);
            add_line(list, &text);
        }
    }
}

static void add_arguments(cJSON *list, const struct problem *problem)
{
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "name", argument->name);
        cJSON_AddStringToObject(item, "type", element_describe(argument->type)->name);
        cJSON_AddStringToObject(item, "role", argument_role_name(argument->role));
        cJSON *shape = cJSON_AddArrayToObject(item, "shape");
        for (size_t d = 0; d < argument->rules->dimensions; d++) {
            cJSON_AddItemToArray(shape,
                                 cJSON_CreateString(formula_text(argument->rules->shape[d])));
        }
        cJSON_AddBoolToObject(item, "zeroed", argument->zeroed);
        cJSON_AddStringToObject(item, "about", argument->rules->about);
        cJSON_AddItemToArray(list, item);
    }
}

// Limits that depend on other sizes are given as they stand in the ranked case.
static void add_sizes(cJSON *list, const struct problem *problem)
{
    const double *ranked = problem_first_ranked(problem)->scalars;
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        if (argument->role != ROLE_SIZE || argument->rules->value) {
            continue;
        }
        struct scalar_range range;
        struct error err;
        BUG_UNLESS(scalar_range(argument, ranked, &range, &err));
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "name", argument->name);
        cJSON_AddNumberToObject(item, "min", range.least);
        cJSON_AddNumberToObject(item, "max", range.most);
        cJSON_AddNumberToObject(item, "ranked", ranked[i]);
        cJSON_AddItemToArray(list, item);
    }
}

static void add_example_array(cJSON *list, const char *name, const struct instance_argument *array,
                              const double *values)
{
    if (!values) {
        return;
    }
    cJSON *item = cJSON_CreateObject();
    cJSON_AddStringToObject(item, "name", name);
    cJSON *shape = cJSON_AddArrayToObject(item, "shape");
    for (size_t d = 0; d < array->dimensions; d++) {
        cJSON_AddItemToArray(shape, cJSON_CreateNumber((double)array->shape[d]));
    }
    cJSON *shown = cJSON_AddArrayToObject(item, "values");
    for (uint64_t i = 0; i < array->elements; i++) {
        cJSON_AddItemToArray(shown, isinf(values[i])
                                        ? cJSON_CreateString(values[i] > 0 ? "inf" : "-inf")
                                        : cJSON_CreateNumber(values[i]));
    }
    cJSON_AddItemToArray(list, item);
}

static void add_example(cJSON *list, const struct problem *problem,
                        const struct problem_example *listed)
{
    const struct problem_case *example = &listed->written;
    struct instance instance;
    struct error err;
    BUG_UNLESS(instance_draw(problem, example, 0, &instance, &err));
    cJSON *item = cJSON_CreateObject();
    cJSON *scalars = cJSON_AddObjectToObject(item, "scalars");
    cJSON *inputs = cJSON_AddArrayToObject(item, "inputs");
    cJSON *outputs = cJSON_AddArrayToObject(item, "outputs");
    for (size_t i = 0; i < problem->argument_count; i++) {
        const char *name = problem->arguments[i].name;
        if (!argument_is_array(&problem->arguments[i])) {
            cJSON_AddNumberToObject(scalars, name, example->scalars[i]);
        }
        add_example_array(inputs, name, &instance.arguments[i], example->inputs[i]);
        add_example_array(outputs, name, &instance.arguments[i], example->outputs[i]);
    }
    if (!listed->within_limits) {
        cJSON_AddTrueToObject(item, "outside_limits");
    }
    cJSON_AddItemToArray(list, item);
}

static void add_strings(cJSON *object, const char *key, struct string_list strings)
{
    cJSON_AddItemToObject(object, key, cJSON_CreateStringArray(strings.items, (int)strings.count));
}

cJSON *problem_summary_json(const struct problem *problem)
{
    cJSON *summary = cJSON_CreateObject();
    cJSON_AddStringToObject(summary, "slug", problem->slug);
    cJSON_AddStringToObject(summary, "title", problem->title);
    cJSON_AddStringToObject(summary, "difficulty", problem->details->difficulty);
    add_strings(summary, "tags", problem->details->tags);
    cJSON_AddStringToObject(summary, "version", problem->version);
    return summary;
}

cJSON *problem_detail_json(const struct problem *problem)
{
    cJSON *detail = problem_summary_json(problem);
    cJSON_AddStringToObject(detail, "statement", problem->details->statement);
    cJSON_AddStringToObject(detail, "signature", problem->signature);
    cJSON_AddStringToObject(detail, "starter", problem->starter);
    add_strings(detail, "hints", problem->details->hints);
    add_constraints(cJSON_AddArrayToObject(detail, "constraints"), problem);
    add_accuracy(cJSON_AddArrayToObject(detail, "accuracy"), problem);
    add_sizes(cJSON_AddArrayToObject(detail, "sizes"), problem);
    add_arguments(cJSON_AddArrayToObject(detail, "arguments"), problem);
    cJSON *ranked = cJSON_AddArrayToObject(detail, "ranked");
    cJSON *examples = cJSON_AddArrayToObject(detail, "examples");
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *listed = &problem->cases[i];
        if (listed->kind == CASE_RANKED) {
            cJSON_AddItemToArray(ranked, cJSON_CreateString(listed->label));
        }
    }
    for (size_t i = 0; i < problem->example_count; i++) {
        if (problem->examples[i].is_short && problem->examples[i].answered) {
            add_example(examples, problem, &problem->examples[i]);
        }
    }
    return detail;
}
