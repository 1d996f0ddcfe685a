// The modelled cost of an accepted solution on the emulator.
#pragma once

#include "judge/slots/judging.h"

// Chooses the case whose work is counted. False where the emulator can afford none but an example,
// whose answer everybody knows.
MUST_USE bool costing_choose_case(const struct problem *problem, struct problem_case *chosen);

// Adds `cost` to the result, or a note that says why there is none; only a wrong answer or a
// cancel changes the verdict. The referee has reserved memory for the case. The executor is of no
// more use afterwards.
// Fails only where a box was killed from outside, so that the job is tried again.
MUST_USE bool costing_run(struct judging *judging, const struct problem_case *chosen,
                          struct error *err);
