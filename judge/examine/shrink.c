#include "judge/examine/shrink.h"

#include <math.h>

#include "catalogue/cost_cases.h"
#include "catalogue/resize.h"

// In the units of a case's cost. A case up to the first is tried at once, with no smaller ones.
#define CHEAP_COST 4e6
#define LADDER_FACTOR 8
// Shrinking may spend this, and so many times what the failing case costs.
#define SHRINK_BUDGET 1.2e8
#define SHRINK_BUDGET_IN_CASES 5
// Rounds differ in their poison and their schedule, which come round after this many.
#define TURNS 4
#define CONFIRMATIONS 3

struct ladder ladder_up_to(const struct problem *problem, const struct problem_case *failed)
{
    struct ladder ladder = {0};
    bool fixed = failed->kind == CASE_EXAMPLE;
    for (double cost = CHEAP_COST / LADDER_FACTOR;
         !fixed && failed->cost > CHEAP_COST && ladder.count < LADDER_MAX_CASES - 1 &&
         2 * cost < failed->cost;
         cost *= LADDER_FACTOR) {
        struct problem_case halved = problem_case_halved(problem, failed, cost);
        if (cost_cases_effort(problem, &halved) > 1) {
            break;
        }
        if (!ladder.count || halved.cost > ladder.cases[ladder.count - 1].cost) {
            ladder.cases[ladder.count++] = halved;
        }
    }
    if (fixed || failed->cost <= CHEAP_COST || cost_cases_effort(problem, failed) <= 1) {
        ladder.cases[ladder.count++] = *failed;
    }
    return ladder;
}

// A GPU's order of warps is none of the emulator's, so a cheap case gets each kind of round.
static bool reproduce(struct laboratory *lab, const struct ladder *ladder, struct conditions first,
                      struct attempt *attempt, struct error *err)
{
    for (size_t i = 0; i < ladder->count; i++) {
        struct conditions conditions = first;
        conditions.chosen = ladder->cases[i];
        for (int tries = conditions.chosen.cost <= CHEAP_COST ? TURNS : 1; tries > 0; tries--) {
            conditions.schedule = (uint32_t)conditions.turn;
            if (!attempt_run(lab, &conditions, attempt, err)) {
                return false;
            }
            if (attempt->ending != ENDING_PASSED) {
                return true;
            }
            conditions.turn++;
        }
    }
    return true;
}

struct search {
    struct laboratory *lab;
    struct shrunk *shrunk;
    double budget;
    size_t size;            // the argument that is being shrunk
    struct attempt passing; // the largest below the failure that did not fail in the same way
    double low;             // no value up to this is worth trying
};

static double failing_value(const struct search *search)
{
    return search->shrunk->attempt.conditions.chosen.scalars[search->size];
}

// Narrows the search, whatever comes of it.
static bool try_value(struct search *search, double wish, struct error *err)
{
    struct attempt *best = &search->shrunk->attempt;
    struct conditions conditions = best->conditions;
    struct problem_case wishes = conditions.chosen;
    wishes.scalars[search->size] = wish;
    double low = search->low;
    search->low = fmax(low, wish);
    if (!problem_case_near(search->lab->judging->job->problem, wishes.scalars,
                           &conditions.chosen)) {
        return true;
    }
    double value = conditions.chosen.scalars[search->size];
    if (value <= low || value >= failing_value(search) ||
        conditions.chosen.cost > 2 * best->conditions.chosen.cost) {
        return true;
    }
    struct attempt attempt;
    if (!attempt_run(search->lab, &conditions, &attempt, err)) {
        return false;
    }
    if (attempt.ending == best->ending && attempt.fault == best->fault) {
        *best = attempt;
        search->low = low;
    } else {
        search->passing = attempt;
        search->low = fmax(search->low, value);
    }
    return true;
}

static bool may_search(const struct search *search)
{
    return search->lab->spent < search->budget && search->low + 1 < failing_value(search);
}

// Code that fails only from some size on mostly does so one past a power of two, so those come
// first. A failure need not last as sizes grow, so what is found is an edge, if not the lowest.
static bool shrink_size(struct search *search, struct error *err)
{
    search->low = -1;
    search->passing.ending = ENDING_NONE;
    for (double wish = 0; wish < failing_value(search) && may_search(search);
         wish = wish < 2 ? wish + 1 : 2 * wish - 1) {
        if (!try_value(search, wish, err)) {
            return false;
        }
    }
    double low = search->low;
    double before = failing_value(search);
    if (may_search(search) && !try_value(search, before - 1, err)) {
        return false;
    }
    // Where sizes go in steps, that wish was no value.
    bool tried = search->passing.conditions.chosen.scalars[search->size] == before - 1;
    search->low = tried ? search->low : low;
    while (may_search(search)) {
        if (!try_value(search, floor((search->low + failing_value(search)) / 2), err)) {
            return false;
        }
    }
    return true;
}

// Where some values fail and others pass, the sizes at which the first came up mean nothing.
static bool confirm_edge(struct laboratory *lab, struct shrunk *shrunk, struct conditions passing,
                         bool *is_edge, struct error *err)
{
    struct conditions failing = shrunk->attempt.conditions;
    for (int i = 0; *is_edge && i < CONFIRMATIONS && failing.chosen.cost <= CHEAP_COST; i++) {
        struct attempt larger;
        struct attempt smaller;
        failing.seed = passing.seed = judging_next_seed(lab->judging);
        if (!attempt_run(lab, &failing, &larger, err) ||
            !attempt_run(lab, &passing, &smaller, err)) {
            return false;
        }
        shrunk->needs_values = larger.ending == ENDING_PASSED;
        *is_edge = !shrunk->needs_values && !attempt_failed(&smaller);
    }
    return true;
}

// The passing case that is named comes from the largest size that has one. Shrinking a later size
// may outdate it, so it is tried again.
static bool find_passing(struct search *search, const double *passing_values, struct error *err)
{
    const struct problem *problem = search->lab->judging->job->problem;
    struct conditions conditions = search->shrunk->attempt.conditions;
    struct problem_case wishes = conditions.chosen;
    size_t size = 0;
    for (size_t i = 0; i < problem->argument_count; i++) {
        size = passing_values[i] > passing_values[size] ? i : size;
    }
    wishes.scalars[size] = passing_values[size];
    if (passing_values[size] <= 0 ||
        !problem_case_near(problem, wishes.scalars, &conditions.chosen)) {
        return true;
    }
    struct attempt attempt = search->passing;
    if (strcmp(attempt.conditions.chosen.label, conditions.chosen.label) != 0 &&
        !attempt_run(search->lab, &conditions, &attempt, err)) {
        return false;
    }
    bool is_edge = attempt.ending == ENDING_PASSED;
    if (is_edge && !confirm_edge(search->lab, search->shrunk, conditions, &is_edge, err)) {
        return false;
    }
    if (is_edge) {
        memcpy(search->shrunk->passing_label, conditions.chosen.label,
               sizeof search->shrunk->passing_label);
    }
    return true;
}

static bool drop_pattern(struct laboratory *lab, struct shrunk *shrunk, struct error *err)
{
    struct conditions ordinary = shrunk->attempt.conditions;
    struct attempt attempt = {.ending = ENDING_NONE};
    if (problem_case_near(lab->judging->job->problem, shrunk->attempt.conditions.chosen.scalars,
                          &ordinary.chosen) &&
        !attempt_run(lab, &ordinary, &attempt, err)) {
        return false;
    }
    shrunk->needs_values = attempt.ending == ENDING_PASSED;
    if (attempt.ending == shrunk->attempt.ending) {
        shrunk->attempt = attempt;
    }
    return true;
}

bool shrink_failure(struct laboratory *lab, const struct ladder *ladder, struct conditions first,
                    struct shrunk *shrunk, struct error *err)
{
    const struct problem *problem = lab->judging->job->problem;
    const struct problem_case *chosen = &shrunk->attempt.conditions.chosen;
    *shrunk = (struct shrunk){.attempt.ending = ENDING_NONE};
    if (!reproduce(lab, ladder, first, &shrunk->attempt, err) ||
        (attempt_failed(&shrunk->attempt) && chosen->pattern && !drop_pattern(lab, shrunk, err))) {
        return false;
    }
    if (!attempt_failed(&shrunk->attempt) || chosen->pattern || chosen->kind == CASE_EXAMPLE) {
        return true;
    }
    struct search search = {
        lab, shrunk, .budget = lab->spent + SHRINK_BUDGET + SHRINK_BUDGET_IN_CASES * chosen->cost};
    double passing_values[PROBLEM_MAX_ARGUMENTS] = {0};
    for (; search.size < problem->argument_count; search.size++) {
        if (!argument_is_free_size(&problem->arguments[search.size])) {
            continue;
        }
        if (!shrink_size(&search, err)) {
            return false;
        }
        if (search.passing.ending == ENDING_PASSED) {
            passing_values[search.size] = search.passing.conditions.chosen.scalars[search.size];
        }
    }
    return find_passing(&search, passing_values, err);
}
