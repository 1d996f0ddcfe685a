// The "arguments" of problem.json.
#pragma once

#include "catalogue/rules.h"

// `list` has from 1 to PROBLEM_MAX_ARGUMENTS items. Also puts the scalars in dependency order.
MUST_USE bool arguments_read(struct problem *problem, const cJSON *list, struct error *err);
// As problem.json spells it.
const char *argument_role_name(enum argument_role role);
