// Proves that a problem can tell a wrong answer from a right one, by forging the wrong answers that
// other judges have accepted and seeing them fail.
#pragma once

#include "judge/slots/judging.h"

// Tries answers that must fail on the problem's ranked sizes, or on the emulator a smaller case:
// zeros, a constant, the last round's, and so on. Adds a sentence to `findings` for each
// that passes.
MUST_USE bool forgeries_try(struct slot *slot, const struct problem *problem, uint64_t seed,
                            struct text_list *findings, struct error *err);
