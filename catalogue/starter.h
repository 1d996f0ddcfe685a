// The CUDA C++ that a person starts from, where a package has no starter.cu. The caller frees it.
#pragma once

#include "catalogue/problem.h"

// The headers, and a solve with nothing in it.
MUST_USE char *starter_empty(const struct problem *problem);
// The same with a kernel and its launch, both to be completed.
MUST_USE char *starter_with_kernel(const struct problem *problem);
