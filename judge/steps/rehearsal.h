// A rehearsal calls solve for a case that is too large for the emulator, and runs no kernel. It can
// show that the code is wrong, and never that it is right.
#pragma once

#include "judge/steps/plan.h"

// Rehearses the cases that the plan leaves out, and decides the result where a GPU would refuse a
// launch, or solve does nothing. The executor is of no more use afterwards.
MUST_USE bool rehearse_left_out(struct judging *judging, const struct plan *plan,
                                struct error *err);
