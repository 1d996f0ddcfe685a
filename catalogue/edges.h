// The sizes at which kernels usually break, found from a problem's limits alone.
#pragma once

#include "catalogue/cases.h"

// Adds cases to `list`, which starts with the ranked ones. The same problem always gets the same
// cases, and each is cheaper than the costliest ranked one. Fails where sizes within the limits
// make a formula give nonsense.
MUST_USE bool edges_generate(const struct problem *problem, struct case_list *list,
                             struct error *err);
