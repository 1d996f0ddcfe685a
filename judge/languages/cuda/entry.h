// The C++ that follows a compiled file and calls into it. Its function takes a number and an array
// of union call_value. The caller frees each text.
#pragma once

#include "catalogue/calls.h"

// Takes the arguments of solve, in order.
MUST_USE char *entry_for_solve(const struct problem *problem);

// Takes argc and argv.
MUST_USE char *entry_for_main(void);

// Takes what calls_add_reference does.
MUST_USE char *entry_for_reference(const struct problem *problem);

// For device code that has no host half.
MUST_USE char *entry_for_nothing(void);
