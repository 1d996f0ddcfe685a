// A problem as a Triton submission sees it.
#pragma once

#include "catalogue/problem.h"

// As torch names it: "float32".
const char *triton_dtype_name(enum element_type type);
// The text that the editor opens with. The caller frees it.
MUST_USE char *triton_starter(const struct problem *problem);
