#include "catalogue/cases.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "catalogue/edges.h"
#include "catalogue/examples.h"
#include "catalogue/scalar.h"

// What the emulator spends on making, copying and comparing an element, in operations.
#define COST_PER_ELEMENT 60
#define EXPECTED_VALUE_BYTES 16

struct problem_case case_blank(enum case_kind kind)
{
    struct problem_case blank = {.kind = kind};
    for (size_t i = 0; i < PROBLEM_MAX_ARGUMENTS; i++) {
        blank.scalars[i] = NAN;
    }
    return blank;
}

void case_list_add(struct case_list *list, const struct problem_case *added)
{
    list->items = memory_resize(list->items, list->count + 1, sizeof *added);
    list->items[list->count++] = *added;
}

static void write_label(const struct problem *problem, struct problem_case *chosen)
{
    AUTO_BUFFER struct buffer label = {0};
    for (size_t i = 0; i < problem->argument_count; i++) {
        if (!isnan(chosen->scalars[i])) {
            buffer_printf(&label, "%s%s=%.15g", label.bytes ? ", " : "", problem->arguments[i].name,
                          chosen->scalars[i]);
        }
    }
    AUTO_FREE char *name =
        chosen->pattern ? string_format(" (%s)", chosen->pattern) : string_copy("");
    snprintf(chosen->label, sizeof chosen->label, "%.*s%s",
             (int)(sizeof chosen->label - 1 - strlen(name)),
             label.bytes ? buffer_text(&label) : "the only size", name);
}

bool case_measure(const struct problem *problem, struct problem_case *chosen,
                  struct case_measures *measures, struct error *err)
{
    write_label(problem, chosen);
    *measures = (struct case_measures){0};
    if (!instance_draw(problem, chosen, 0, &measures->instance, err)) {
        return error_prefix(err, "with %s", chosen->label);
    }
    chosen->cost = measures->instance.operations;
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        double elements = (double)measures->instance.arguments[i].elements;
        size_t bytes = element_describe(argument->type)->bytes * (1 + argument_is_read(argument)) +
                       (argument_is_written(argument) ? EXPECTED_VALUE_BYTES : 0);
        chosen->cost += COST_PER_ELEMENT * elements;
        measures->device_bytes += elements * (double)bytes;
        measures->largest_elements = fmax(measures->largest_elements, elements);
    }
    return true;
}

static bool measure_and_fit(const struct problem *problem, struct problem_case *chosen,
                            struct error *err)
{
    struct case_measures measures;
    return case_measure(problem, chosen, &measures, err) &&
           (measures.device_bytes <= PROBLEM_MAX_DEVICE_BYTES ||
            error_set(err, ERROR_INVALID, "checking %s takes %.1f GB, and the limit is %.0f GB",
                      chosen->label, measures.device_bytes / 1e9, PROBLEM_MAX_DEVICE_BYTES / 1e9));
}

static bool read_given(const struct problem *problem, const cJSON *object, double *scalars,
                       struct error *err)
{
    if (!cJSON_IsObject(object)) {
        return error_set(err, ERROR_INVALID, "expected an object of sizes, such as {\"N\": 1000}");
    }
    const cJSON *member;
    cJSON_ArrayForEach (member, object) {
        size_t index = problem_find_argument(problem, member->string);
        if (index == problem->argument_count || argument_is_array(&problem->arguments[index])) {
            return error_set(err, ERROR_INVALID, "\"%.40s\" is not a size or a parameter of %s",
                             member->string, problem->slug);
        }
        if (!cJSON_IsNumber(member) || !isnan(scalars[index])) {
            return error_set(err, ERROR_INVALID, "\"%s\" must be given once, as a number",
                             member->string);
        }
        scalars[index] = member->valuedouble;
    }
    return true;
}

static bool check_given(const struct problem *problem, size_t index, const double *scalars,
                        struct error *err)
{
    const struct argument *argument = &problem->arguments[index];
    const struct argument_rules *rules = argument->rules;
    uint32_t needs =
        formula_names(rules->min) | formula_names(rules->max) | formula_names(rules->step);
    for (size_t i = 0; i < problem->argument_count; i++) {
        if (needs >> i & 1 && isnan(scalars[i])) {
            return error_set(err, ERROR_INVALID, "the limits of %s depend on %s, so give that too",
                             argument->name, problem->arguments[i].name);
        }
    }
    return scalar_check(argument, scalars, scalars[index], err);
}

// Checks the scalars that are given. Sizes that are not come from `defaults`, if there is one.
static bool complete_scalars(const struct problem *problem, const struct problem_case *defaults,
                             struct problem_case *chosen, struct error *err)
{
    for (size_t i = 0; i < problem->details->scalar_count; i++) {
        size_t index = problem->details->scalar_order[i];
        const struct argument *argument = &problem->arguments[index];
        bool size = argument->role == ROLE_SIZE;
        bool ok = true;
        if (!isnan(chosen->scalars[index])) {
            ok = check_given(problem, index, chosen->scalars, err);
        } else if (argument->rules->value || (size && defaults)) {
            double wish = defaults ? defaults->scalars[index] : 0;
            ok = scalar_settle(problem, index, wish, chosen->scalars, err);
        } else if (size || chosen->kind == CASE_EXAMPLE) {
            ok = error_set(err, ERROR_INVALID, "\"%s\" is missing", argument->name);
        }
        if (!ok) {
            return false;
        }
    }
    return measure_and_fit(problem, chosen, err);
}

bool case_read_scalars(const struct problem *problem, const cJSON *object,
                       struct problem_case *chosen, struct error *err)
{
    return read_given(problem, object, chosen->scalars, err) &&
           complete_scalars(problem, NULL, chosen, err);
}

bool case_read_any_sizes(const struct problem *problem, const cJSON *object,
                         struct problem_case *chosen, struct error *err)
{
    *chosen = case_blank(CASE_EXAMPLE);
    if (!read_given(problem, object, chosen->scalars, err)) {
        return false;
    }
    for (size_t i = 0; i < problem->details->scalar_count; i++) {
        size_t index = problem->details->scalar_order[i];
        const struct argument *argument = &problem->arguments[index];
        double *value = &chosen->scalars[index];
        if (isnan(*value) && argument->rules->value) {
            *value = formula_evaluate(argument->rules->value, chosen->scalars);
        }
        if (isnan(*value)) {
            return error_set(err, ERROR_INVALID, "\"%s\" is missing", argument->name);
        }
        if (argument->role == ROLE_PARAMETER) {
            if (!scalar_check(argument, chosen->scalars, *value, err)) {
                return false;
            }
        } else if (!element_holds(element_describe(argument->type), *value)) {
            return error_set(err, ERROR_INVALID, "%s is %.16g, which is no %s", argument->name,
                             *value, element_describe(argument->type)->name);
        }
    }
    return measure_and_fit(problem, chosen, err);
}

const struct problem_case *problem_first_ranked(const struct problem *problem)
{
    const struct problem_case *found = problem->cases;
    while (found->kind != CASE_RANKED) {
        found++;
    }
    return found;
}

bool problem_case_from_json(const struct problem *problem, const cJSON *sizes,
                            struct problem_case *chosen, struct error *err)
{
    *chosen = case_blank(CASE_EDGE);
    if (!read_given(problem, sizes, chosen->scalars, err)) {
        return false;
    }
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        if (argument->rules->value && !isnan(chosen->scalars[i])) {
            return error_set(err, ERROR_INVALID, "%s cannot be chosen: it is %s", argument->name,
                             formula_text(argument->rules->value));
        }
    }
    return complete_scalars(problem, problem_first_ranked(problem), chosen, err);
}

struct problem_case problem_case_within(const struct problem *problem, double cost)
{
    struct problem_case wishes = *problem_first_ranked(problem);
    for (;;) {
        struct problem_case chosen = case_blank(CASE_EDGE);
        struct error ignored;
        if (complete_scalars(problem, &wishes, &chosen, &ignored) && chosen.cost <= cost) {
            return chosen;
        }
        double *largest = NULL;
        for (size_t i = 0; i < problem->argument_count; i++) {
            const struct argument *argument = &problem->arguments[i];
            if (argument->role == ROLE_SIZE && !argument->rules->value &&
                wishes.scalars[i] > (largest ? *largest : 1)) {
                largest = &wishes.scalars[i];
            }
        }
        if (!largest) {
            return problem->cases[0];
        }
        *largest = exp2(ceil(log2(*largest)) - 1);
    }
}

static bool read_sizes(struct problem *problem, const cJSON *object, struct problem_case *chosen,
                       struct error *err)
{
    return case_read_scalars(problem, object, chosen, err);
}

static bool check_name_is_new(const struct case_list *list, const char *name, struct error *err)
{
    for (size_t i = 0; name && i < list->count; i++) {
        if (list->items[i].pattern && strcmp(list->items[i].pattern, name) == 0) {
            return error_set(err, ERROR_INVALID, "\"name\" is that of an earlier pattern");
        }
    }
    return true;
}

typedef bool case_reader(struct problem *problem, const cJSON *object, struct problem_case *chosen,
                         struct error *err);

static bool read_list(struct problem *problem, const char *key, const cJSON *items,
                      enum case_kind kind, case_reader *read_case, struct case_list *list,
                      struct error *err)
{
    size_t index = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, items) {
        struct problem_case listed = case_blank(kind);
        if (!read_case(problem, item, &listed, err) ||
            !check_name_is_new(list, listed.pattern, err)) {
            return error_prefix(err, "%s[%zu]", key, index);
        }
        case_list_add(list, &listed);
        index++;
    }
    return true;
}

// A solution may rely on the limits, so it never meets an example that leaves them. Where all do,
// the cheapest case stands in, so that a Run has something to check.
static bool read_examples(struct problem *problem, const cJSON *items, struct case_list *list,
                          struct error *err)
{
    struct problem_example *examples =
        problem_own(problem, memory_new(CASES_MAX_LISTED, sizeof *examples));
    problem->examples = examples;
    size_t others = list->count;
    const cJSON *item;
    cJSON_ArrayForEach (item, items) {
        struct problem_example *example = &examples[problem->example_count];
        if (!example_read(problem, item, example, err)) {
            return error_prefix(err, "examples[%zu]", problem->example_count);
        }
        problem->example_count++;
        if (example->within_limits) {
            case_list_add(list, &example->written);
        }
    }
    if (list->count == others) {
        struct problem_case cheapest = list->items[0];
        for (size_t i = 1; i < others; i++) {
            if (!list->items[i].pattern && list->items[i].cost < cheapest.cost) {
                cheapest = list->items[i];
            }
        }
        cheapest.kind = CASE_EXAMPLE;
        case_list_add(list, &cheapest);
    }
    return true;
}

static bool runs_before(const struct problem_case *a, const struct problem_case *b)
{
    return a->kind != b->kind ? a->kind < b->kind : a->kind == CASE_EDGE && a->cost < b->cost;
}

// An insertion sort, since examples and ranked cases must keep the order in which they are listed.
static void sort_cases(struct case_list *list)
{
    for (size_t i = 1; i < list->count; i++) {
        struct problem_case moved = list->items[i];
        size_t place = i;
        for (; place > 0 && runs_before(&moved, &list->items[place - 1]); place--) {
            list->items[place] = list->items[place - 1];
        }
        list->items[place] = moved;
    }
}

// Patterns come after the generated cases, so that they take the place of none.
bool cases_read(struct problem *problem, const struct case_sources *sources, struct error *err)
{
    struct case_list list = {0};
    if (!read_list(problem, "ranked", sources->ranked, CASE_RANKED, read_sizes, &list, err) ||
        !read_list(problem, "cases", sources->cases, CASE_EDGE, read_sizes, &list, err) ||
        !edges_generate(problem, &list, err) ||
        !read_list(problem, "patterns", sources->patterns, CASE_EDGE, pattern_read, &list, err) ||
        !read_examples(problem, sources->examples, &list, err)) {
        free(list.items);
        return false;
    }
    sort_cases(&list);
    problem->cases = problem_own(problem, list.items);
    problem->case_count = list.count;
    return true;
}
