// A problem's version: the hash of what decides its verdicts and times.
#pragma once

#include "catalogue/problem.h"

// Sets the version of a problem that is otherwise loaded from `json`. Wording, white space and the
// order of keys do not count.
void version_compute(struct problem *problem, const cJSON *json, const char *helpers);
