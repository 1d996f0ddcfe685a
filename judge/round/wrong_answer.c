// Says which element is wrong, by how much, and what is likely to be the cause.
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "judge/round/round.h"

// An error within this many times the allowed one looks like rounding.
#define NEAR_MISS 300

static char *number_text(double value, int digits)
{
    return isnan(value) ? string_copy("NaN") : string_format("%.*g", digits, value);
}

// All of an integer's, or else the fewest from seven on that tell the two values apart.
static int digits_to_show(const struct comparison *found, bool integer)
{
    for (int digits = 7; !integer && digits < DBL_DECIMAL_DIG; digits++) {
        AUTO_FREE char *got = number_text(found->got, digits);
        AUTO_FREE char *expected = number_text(found->expected, digits);
        if (strcmp(got, expected) != 0) {
            return digits;
        }
    }
    return DBL_DECIMAL_DIG;
}

// "C[3][5]"
static char *locate(const char *name, const struct instance_argument *drawn, uint64_t index,
                    struct result_failure *failure)
{
    failure->has_shape = failure->has_index = true;
    struct buffer text = {0};
    buffer_puts(&text, name);
    uint64_t stride = drawn->elements;
    for (size_t i = 0; i < drawn->dimensions; i++) {
        stride /= drawn->shape[i];
        uint64_t coordinate = index / stride % drawn->shape[i];
        *ITEMS_ADD(&failure->shape) = (int64_t)drawn->shape[i];
        *ITEMS_ADD(&failure->index) = (int64_t)coordinate;
        buffer_printf(&text, "[%" PRIu64 "]", coordinate);
    }
    return buffer_take(&text);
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

static void add_likely_cause(struct judging *judging, const struct round *round,
                             const struct ruling *ruling, enum passes passes)
{
    const struct comparison *found = &ruling->comparison;
    struct result *result = &judging->result;
    const struct argument *argument = &round->problem->arguments[ruling->wrong_argument];
    const char *name = argument->name;
    if (passes == PASSES_IN_ORDER) {
        result_say(result,
                   "\nThe same inputs passed when warps and blocks ran in another order, so the "
                   "code has a race. Threads that share data need __syncthreads() within a block, "
                   "and an atomic or a second launch between blocks.");
    } else if (passes == PASSES_WITH_NAN && found->got_poison) {
        result_say(result,
                   "\nThat is what unset memory held, and an output or a new allocation may "
                   "hold anything. Give each element a first value before you take a "
                   "maximum or a minimum with it.");
    } else if (passes == PASSES_WITH_NAN) {
        result_say(result, "\nThe same inputs passed when unset memory held other values. The code "
                           "reads outside an array, reads an output or an allocation before it "
                           "writes it, or has a race.");
    } else if (passes == PASSES_WITH_ZEROS) {
        result_say(result,
                   "\nYour code never clears %s: it is right only if %s starts as zeros, and it "
                   "does not. Store every element rather than adding to it, or call cudaMemset "
                   "first.",
                   name, name);
    } else if (round->chosen->pattern && judging->cases_passed && !found->untouched) {
        result_say(result,
                   "\nEarlier cases passed, and this one has data of a special form: %s. Look for "
                   "something that the code assumes of its inputs, and the statement does not "
                   "promise.",
                   round->chosen->pattern);
    } else if (found->untouched == ruling->task.given.elements) {
        result_say(result,
                   "\nNothing was written to %s. Does solve launch the kernel, with "
                   "this size too?",
                   name);
    } else if (found->untouched == found->wrong) {
        result_say(result, "\nThe wrong elements were never written. Check that the grid covers "
                           "every element, and the remainder where a size does not divide "
                           "evenly.");
    } else if (found->got_poison) {
        result_say(result, "\nSome were never written and others hold the wrong value, so check "
                           "where each thread stores.");
    } else if (isnan(found->got)) {
        result_say(result, "\nBesides 0/0 and inf - inf, a NaN comes from reading outside an "
                           "array, or memory that nothing has written: cudaMalloc and shared "
                           "memory do not start as zeros.");
    } else if (fabs(found->got - found->expected) <= NEAR_MISS * found->allowed &&
               !element_describe(argument->type)->integer) {
        result_say(result, "\nThat is close. Look for lost precision (half or TF32 arithmetic, "
                           "a fast-math intrinsic, a very long serial sum) or one missing term.");
    } else if (judging->cases_passed) {
        result_say(result,
                   "\n%d earlier case%s passed, so look at what these sizes change: more than "
                   "one block, a remainder, unequal dimensions, or a race.",
                   judging->cases_passed, judging->cases_passed == 1 ? "" : "s");
    }
}

void wrong_answer_explain(struct judging *judging, const struct round *round,
                          const struct ruling *ruling, enum passes passes)
{
    const struct argument *argument = &round->problem->arguments[ruling->wrong_argument];
    const struct instance_argument *drawn = &round->instance.arguments[ruling->wrong_argument];
    const struct comparison *found = &ruling->comparison;
    int digits = digits_to_show(found, element_describe(argument->type)->integer);
    struct result_failure *failure = ENSURE(judging->result.failure);
    const char *got = failure->got = number_text(found->got, digits);
    const char *expected = failure->expected = number_text(found->expected, digits);
    const char *allowed = failure->allowed = string_format("%.2g", found->allowed);
    failure->argument = string_copy(argument->name);
    AUTO_FREE char *element = locate(argument->name, drawn, ~found->first_wrong, failure);
    SET(failure, wrong, (int64_t)found->wrong);
    SET(failure, elements, (int64_t)drawn->elements);
    add_map(failure, ruling);

    // Only an output that arrived poisoned can show this, and adding to it may not change it.
    bool unwritten = found->got_poison && passes == PASSES_NEVER && argument->role == ROLE_OUTPUT &&
                     !argument->zeroed;
    struct result *result = &judging->result;
    result_decide(result, VERDICT_WRONG_ANSWER, "%s %s%s, expected %s%s%s", element,
                  unwritten ? "was never written" : "is ", unwritten ? "" : got, expected,
                  found->allowed > 0 ? " within " : "", found->allowed > 0 ? allowed : "");
    if (drawn->elements > 1) {
        result_say(result, " (%llu of %" PRIu64 " elements %s wrong)", found->wrong,
                   drawn->elements, found->wrong == 1 ? "is" : "are");
    }
    result_say(result, ".");
    add_likely_cause(judging, round, ruling, passes);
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
