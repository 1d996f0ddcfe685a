// The page of a profile that gives each line's counters.
#pragma once

#include "protocol/result.h"

// Adds `lines`: those of the submission where the kernel of that name waits or wastes most.
void source_page_add_lines(struct result_profiled_kernel *kernel, const char *page,
                           const char *name);
