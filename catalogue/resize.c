#include "catalogue/resize.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "catalogue/cases.h"
#include "catalogue/scalar.h"

bool argument_is_free_size(const struct argument *argument)
{
    return argument->role == ROLE_SIZE && !argument->rules->value;
}

bool problem_case_near(const struct problem *problem, const double *wishes,
                       struct problem_case *chosen)
{
    struct error ignored;
    struct case_measures measures;
    *chosen = case_blank(CASE_EDGE);
    for (size_t i = 0; i < problem->details->scalar_count; i++) {
        size_t index = problem->details->scalar_order[i];
        const struct argument *argument = &problem->arguments[index];
        bool drawn = isnan(wishes[index]) && !argument->rules->value;
        if (drawn ? argument->role == ROLE_SIZE
                  : !scalar_settle(problem, index, wishes[index], chosen->scalars, &ignored)) {
            return false;
        }
    }
    return case_measure(problem, chosen, &measures, &ignored);
}

bool problem_case_of_label(const struct problem *problem, const char *label,
                           struct problem_case *chosen)
{
    for (size_t i = 0; i < problem->case_count; i++) {
        if (strcmp(problem->cases[i].label, label) == 0) {
            *chosen = problem->cases[i];
            return true;
        }
    }
    struct problem_case wishes = case_blank(CASE_EDGE);
    AUTO_FREE char *copy = string_copy(label);
    for (char *rest = copy, *value = NULL; (value = strsep(&rest, ", "));) {
        size_t index = problem_find_argument(problem, strsep(&value, "="));
        if (value && index < problem->argument_count) {
            wishes.scalars[index] = strtod(value, NULL);
        }
    }
    return problem_case_near(problem, wishes.scalars, chosen);
}

struct problem_case problem_case_halved(const struct problem *problem,
                                        const struct problem_case *from, double cost)
{
    struct problem_case best = *from;
    struct problem_case wishes = *from;
    while (best.cost > cost) {
        double *largest = NULL;
        for (size_t i = 0; i < problem->argument_count; i++) {
            if (argument_is_free_size(&problem->arguments[i]) &&
                wishes.scalars[i] > (largest ? *largest : 1)) {
                largest = &wishes.scalars[i];
            }
        }
        if (!largest) {
            break;
        }
        // Rounding up keeps 4097 one past a power of two.
        *largest = ceil(*largest / 2);
        struct problem_case halved;
        if (problem_case_near(problem, wishes.scalars, &halved) && halved.cost < best.cost) {
            best = halved;
        }
    }
    return best;
}
