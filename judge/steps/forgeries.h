// Proves that a problem can tell a wrong answer from a right one, by forging the wrong answers that
// other judges have accepted and seeing them fail.
#pragma once

#include "judge/round/referee.h"

// Tries answers that must fail on the problem's ranked sizes, or on the emulator a smaller case:
// zeros, a constant, the last round's, and so on. Adds a finding for each that passes. Takes a job
// whose referee has the reference, in its turn.
MUST_USE bool forgeries_try(struct judging *judging, struct text_list *findings, struct error *err);
// After referee_solve: puts the right answer where a submission would.
MUST_USE bool forgeries_answer_rightly(struct slot *slot, const struct round *round,
                                       struct error *err);
