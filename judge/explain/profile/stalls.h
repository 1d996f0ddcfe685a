// Why a warp could not issue its next instruction, in Nsight Compute's terms and in plain words.
#pragma once

#include <stddef.h>

struct stall {
    const char *reason; // as in the names of metrics
    const char *column; // in the source page
    const char *text;   // follows "warps spend their time"
    const char *remedy; // or NULL
};

// Ends with a zeroed row. Issuing, and being ready to, are not among them.
extern const struct stall stalls[];

// NULL where there is none of that name.
const struct stall *stall_find(const char *reason);
