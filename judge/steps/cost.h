// The large case and the modelled cost of a solution that has passed on the emulator.
#pragma once

#include "judge/steps/plan.h"

// Decides the result where the code is shown to be wrong. Otherwise it adds `cost`, or a note that
// says why there is none. The referee has reserved memory for the plan's cases. The executor is of
// no more use afterwards. Fails only for a fault of ours.
MUST_USE bool costing_run(struct judging *judging, const struct plan *plan, struct error *err);
