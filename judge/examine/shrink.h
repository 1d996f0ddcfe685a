// Makes a failure happen again on the emulator, with sizes as small as will do.
#pragma once

#include "judge/examine/attempt.h"

#define LADDER_MAX_CASES 12

// The cases on which to look for a failure, by rising cost.
struct ladder {
    struct problem_case cases[LADDER_MAX_CASES];
    size_t count;
};

// It ends with `failed`, if the emulator can afford that. An example stands alone, so that what is
// learnt of it tells nothing about other cases.
struct ladder ladder_up_to(const struct problem *problem, const struct problem_case *failed);

struct shrunk {
    struct attempt attempt;  // the smallest that failed; or else the last that was tried
    char passing_label[160]; // of a case that differs in one size, and passed; or ""
    bool needs_values;       // the same sizes passed with other inputs
};

// `first` is how the failure came about, but for its case.
MUST_USE bool shrink_failure(struct laboratory *lab, const struct ladder *ladder,
                             struct conditions first, struct shrunk *shrunk, struct error *err);
