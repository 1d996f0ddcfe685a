// How many of a batch's entries beat par, which is the better of a problem's plain and tuned
// solutions on the same device.
#pragma once

#include <stdio.h>

#include "catalogue/problem.h"
#include "protocol/result.h"

// A zeroed one is empty.
struct par_share {
    struct par_group *groups; // by problem and device
    size_t count;
    size_t asked; // solutions, two for each group
};

void par_share_free(struct par_share *share);
// A result with no time or cost is ignored. The problem must outlive the share.
void par_share_add_entry(struct par_share *share, const struct problem *problem,
                         const struct result *result);
// Yields the next solution to judge, which the problem has, once all the entries are in.
bool par_share_next_solution(struct par_share *share, const struct problem **problem,
                             const char **name);
void par_share_add_solution(struct par_share *share, const struct problem *problem,
                            const char *name, const struct result *result);
// Prints nothing where no entry has a par.
void par_share_print(const struct par_share *share, size_t judged, FILE *stream);
