// A problem's cases: those that problem.json lists, and those made from its limits.
#pragma once

#include "catalogue/instance.h"
#include "catalogue/rules.h"

#define CASES_MAX_LISTED 24 // in each of problem.json's lists

struct case_list {
    struct problem_case *items;
    size_t count;
};

struct case_measures {
    struct instance instance; // one round of it
    double largest_elements;  // of any array
    double device_bytes;
};

// A case in which every scalar is still NaN.
struct problem_case case_blank(enum case_kind kind);
// Reads {"N": 5, ...}, which has every size that is not derived, and for an example every scalar.
MUST_USE bool case_read_scalars(const struct problem *problem, const cJSON *object,
                                struct problem_case *chosen, struct error *err);
// The same for an example, whose sizes need only give its arrays a shape. Replaces *chosen.
MUST_USE bool case_read_any_sizes(const struct problem *problem, const cJSON *object,
                                  struct problem_case *chosen, struct error *err);
// Fills in the label and the cost, from the scalars.
MUST_USE bool case_measure(const struct problem *problem, struct problem_case *chosen,
                           struct case_measures *measures, struct error *err);
void case_list_add(struct case_list *list, const struct problem_case *added);

// The lists of problem.json. `cases` and `patterns` may be NULL.
struct case_sources {
    const cJSON *ranked;
    const cJSON *cases;
    const cJSON *patterns;
    const cJSON *examples;
};

// Sets the problem's cases and examples.
MUST_USE bool cases_read(struct problem *problem, const struct case_sources *sources,
                         struct error *err);
