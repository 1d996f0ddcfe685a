// A comparison of two attempts on a site.
#pragma once

#include "protocol/result.h"

// Prints a line for each attempt, if the submission is such a comparison.
void compare_print_attempts(const cJSON *submission, const struct result *result);
