// Says which element is wrong, and by how much. Its cause is for judge/examine to find.
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "judge/round/round.h"

static char *number_text(double value, int digits)
{
    return isnan(value) ? string_copy("NaN") : string_format("%.*g", digits, value);
}

int wrong_answer_digits(double got, double expected, enum element_type type)
{
    for (int digits = 7; !element_describe(type)->integer && digits < DBL_DECIMAL_DIG; digits++) {
        AUTO_FREE char *got_text = number_text(got, digits);
        AUTO_FREE char *expected_text = number_text(expected, digits);
        if (strcmp(got_text, expected_text) != 0) {
            return digits;
        }
    }
    return DBL_DECIMAL_DIG;
}

static uint64_t coordinate_of(const struct instance_argument *drawn, uint64_t index, size_t axis)
{
    for (size_t i = axis + 1; i < drawn->dimensions; i++) {
        index /= drawn->shape[i];
    }
    return index % drawn->shape[axis];
}

char *wrong_answer_locate(const char *name, const struct instance_argument *drawn, uint64_t index)
{
    struct buffer text = {0};
    buffer_puts(&text, name);
    for (size_t i = 0; i < drawn->dimensions; i++) {
        buffer_printf(&text, "[%" PRIu64 "]", coordinate_of(drawn, index, i));
    }
    return buffer_take(&text);
}

static char *locate(const char *name, const struct instance_argument *drawn, uint64_t index,
                    struct result_failure *failure)
{
    failure->has_shape = failure->has_index = true;
    for (size_t i = 0; i < drawn->dimensions; i++) {
        *ITEMS_ADD(&failure->shape) = (int64_t)drawn->shape[i];
        *ITEMS_ADD(&failure->index) = (int64_t)coordinate_of(drawn, index, i);
    }
    return wrong_answer_locate(name, drawn, index);
}

// How many of `count` things fall in that one of `parts`, as kernels.cu deals them.
static uint64_t share_of(uint64_t count, uint64_t parts, uint64_t part)
{
    return ((part + 1) * count + parts - 1) / parts - (part * count + parts - 1) / parts;
}

static void add_map(struct result_failure *failure, const struct ruling *ruling)
{
    const struct compare_task *task = &ruling->task;
    struct result_wrong_map *map = ENSURE(failure->map);
    map->rows = task->map_rows;
    map->columns = task->map_columns;
    uint64_t rows = task->given.elements / task->row_elements;
    for (uint32_t cell = 0; cell < task->map_rows * task->map_columns; cell++) {
        uint64_t elements =
            share_of(rows, task->map_rows, cell / task->map_columns) *
            share_of(task->row_elements, task->map_columns, cell % task->map_columns);
        // Rounded up, so that a single wrong element shows.
        double share = ceil(100.0 * ruling->comparison.map[cell] / (double)elements) / 100;
        *ITEMS_ADD(&map->cells) = share;
    }
}

void wrong_answer_explain(struct judging *judging, const struct round *round,
                          const struct ruling *ruling)
{
    const struct argument *argument = &round->problem->arguments[ruling->wrong_argument];
    const struct instance_argument *drawn = &round->instance.arguments[ruling->wrong_argument];
    const struct comparison *found = &ruling->comparison;
    int digits = wrong_answer_digits(found->got, found->expected, argument->type);
    struct result_failure *failure = ENSURE(judging->result.failure);
    const char *got = failure->got = number_text(found->got, digits);
    const char *expected = failure->expected = number_text(found->expected, digits);
    const char *allowed = failure->allowed = string_format("%.2g", found->allowed);
    failure->argument = string_copy(argument->name);
    AUTO_FREE char *element = locate(argument->name, drawn, ~found->first_wrong, failure);
    SET(failure, wrong, (int64_t)found->wrong);
    SET(failure, elements, (int64_t)drawn->elements);
    add_map(failure, ruling);

    struct result *result = &judging->result;
    result_decide(result, VERDICT_WRONG_ANSWER, "%s is %s%s, expected %s%s%s", element, got,
                  found->got_poison ? " (as unset memory is)" : "", expected,
                  found->allowed > 0 ? " within " : "", found->allowed > 0 ? allowed : "");
    if (drawn->elements > 1) {
        result_say(result, " (%llu of %" PRIu64 " elements %s wrong)", found->wrong,
                   drawn->elements, found->wrong == 1 ? "is" : "are");
    }
    result_say(result, ".");
}

void wrong_answer_explain_change(struct judging *judging, const struct round *round,
                                 struct changed_input changed)
{
    const char *name = round->problem->arguments[changed.argument].name;
    struct result_failure *failure = ENSURE(judging->result.failure);
    failure->argument = string_copy(name);
    AUTO_FREE char *element =
        locate(name, &round->instance.arguments[changed.argument], changed.element, failure);
    result_decide(&judging->result, VERDICT_WRONG_ANSWER,
                  "%s was changed, and %s is an input.\nLeave it as it is. For room to work in, "
                  "use an output or call cudaMalloc.",
                  element, name);
}
