// Looks for one small edit of the source with which it passes.
#pragma once

#include "judge/examine/diagnosis.h"

#define REPAIR_MAX_CASES 40

// The cases that an edit must pass besides the one that failed. Returns how many.
size_t repair_choose_cases(const struct problem *problem, struct problem_case *cases);

struct found_repair {
    int line;
    char *new_line; // NULL where none was found; the caller frees it
    int cases_passed;
};

// `line` is the one that the diagnosis blames. The laboratory must have memory for `cases`, and is
// of no use afterwards.
MUST_USE bool repair_search(struct laboratory *lab, const struct diagnosis *diagnosis, int line,
                            const struct problem_case *cases, size_t count,
                            struct found_repair *found, struct error *err);
