#include "catalogue/cost_cases.h"

#include <math.h>

#include "base/memory.h"
#include "catalogue/cases.h"

// How much the counted case may cost: in all, and apart from the problem's operations.
#define COUNTED_BUDGET 5e7
#define COUNTED_ELEMENT_BUDGET 1.7e7
// Where even the smallest case costs more, it may cost this many times as much as that.
#define COUNTED_TIMES_SMALLEST 1.6

// A large case is not metered. Its operations count, and its bytes or its elements, whichever
// count more: a first touch of memory takes as long as making and comparing what it holds.
#define LARGE_BUDGET 1.4e9
#define LARGE_COST_PER_ELEMENT 8
#define LARGE_MAX_BYTES 1e9
#define LARGE_STEP 8
// What it may take once its sizes have been raised past their powers of two.
#define RAISED_EFFORT 1.5
// A smaller one must still show how a grid grows beyond the counted case.
#define LARGE_TIMES_COUNTED 3

// Moves to the next smaller sizes. False, with *chosen unchanged, if there are none.
static bool shrink(const struct problem *problem, struct problem_case *chosen)
{
    struct problem_case smaller = problem_case_within(problem, nextafter(chosen->cost, 0));
    if (smaller.kind == CASE_EXAMPLE) {
        return false;
    }
    *chosen = smaller;
    return true;
}

static struct case_measures measures_of(const struct problem *problem, struct problem_case chosen)
{
    struct case_measures measures;
    struct error ignored;
    return case_measure(problem, &chosen, &measures, &ignored)
               ? measures
               : (struct case_measures){.device_bytes = INFINITY};
}

double cost_cases_effort(const struct problem *problem, const struct problem_case *chosen)
{
    struct case_measures measures = measures_of(problem, *chosen);
    double elements = 0;
    for (size_t i = 0; i < problem->argument_count; i++) {
        elements += (double)measures.instance.arguments[i].elements;
    }
    double data = fmax(measures.device_bytes, LARGE_COST_PER_ELEMENT * elements);
    return measures.device_bytes <= LARGE_MAX_BYTES
               ? (measures.instance.operations + data) / LARGE_BUDGET
               : INFINITY;
}

bool cost_cases_read(struct problem *problem, const cJSON *sizes, struct error *err)
{
    if (!sizes) {
        return true;
    }
    struct problem_case *counted = problem_own(problem, memory_new(1, sizeof *counted));
    problem->details->counted = counted;
    return (problem_case_from_json(problem, sizes, counted, err) &&
            (counted->cost <= COUNTED_BUDGET ||
             error_set(err, ERROR_INVALID,
                       "%s is %.2g times as much work as the emulator counts: lower a size",
                       counted->label, counted->cost / COUNTED_BUDGET))) ||
           error_prefix(err, "counted");
}

static struct problem_case choose_counted(const struct problem *problem)
{
    if (problem->details->counted) {
        return *problem->details->counted;
    }
    struct problem_case chosen = problem_case_within(problem, COUNTED_BUDGET);
    if (chosen.kind != CASE_EXAMPLE) {
        while (chosen.cost - measures_of(problem, chosen).instance.operations >
                   COUNTED_ELEMENT_BUDGET &&
               shrink(problem, &chosen)) {
        }
        return chosen;
    }
    struct problem_case smallest = *problem_first_ranked(problem);
    while (shrink(problem, &smallest)) {
    }
    return problem_case_within(problem, COUNTED_TIMES_SMALLEST * smallest.cost);
}

static bool is_chosen_size(const struct argument *argument)
{
    return argument->role == ROLE_SIZE && !argument->rules->value;
}

static bool with_size(const struct problem *problem, const struct problem_case *from, size_t size,
                      double value, struct problem_case *changed)
{
    AUTO_JSON cJSON *sizes = cJSON_CreateObject();
    for (size_t i = 0; i < problem->argument_count; i++) {
        if (is_chosen_size(&problem->arguments[i])) {
            cJSON_AddNumberToObject(sizes, problem->arguments[i].name,
                                    i == size ? value : from->scalars[i]);
        }
    }
    struct error ignored;
    return problem_case_from_json(problem, sizes, changed, &ignored);
}

// A capped grid or a narrow index is right up to a power of two, so the sizes that were lowered to
// one go a little past it. They stay multiples of a large tile where that fits, so that code takes
// its ranked path.
static struct problem_case raised(const struct problem *problem, struct problem_case chosen,
                                  double budget)
{
    const struct problem_case *ranked = problem_first_ranked(problem);
    for (size_t i = 0; i < problem->argument_count; i++) {
        double size = chosen.scalars[i];
        const double steps[] = {fmax(size / 8, fmin(size / 2, 128)), size / 8};
        for (size_t k = 0; k < ARRAY_COUNT(steps) && size >= 64 && chosen.scalars[i] == size; k++) {
            struct problem_case larger;
            if (is_chosen_size(&problem->arguments[i]) && size + steps[k] <= ranked->scalars[i] &&
                with_size(problem, &chosen, i, size + steps[k], &larger) &&
                cost_cases_effort(problem, &larger) <= RAISED_EFFORT * budget) {
                chosen = larger;
            }
        }
    }
    return chosen;
}

bool cost_cases_choose(const struct problem *problem, struct cost_cases *cases)
{
    cases->counted = choose_counted(problem);
    struct problem_case large = *problem_first_ranked(problem);
    double budget = 1;
    for (int i = 0; i < LARGE_CASES; i++) {
        double least_cost = (i ? LARGE_TIMES_COUNTED : 1) * cases->counted.cost;
        for (struct problem_case next = large; cost_cases_effort(problem, &large) > budget &&
                                               shrink(problem, &next) && next.cost >= least_cost;) {
            large = next;
        }
        cases->large[i] = raised(problem, large, budget);
        budget /= LARGE_STEP;
    }
    return cases->counted.kind != CASE_EXAMPLE &&
           cost_cases_effort(problem, &cases->large[0]) <= RAISED_EFFORT;
}
