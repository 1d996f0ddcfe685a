// The steps that the kinds of job are made of. Each does nothing where the result is decided
// already, may decide it, and fails only for a fault of ours.
#pragma once

#include "judge/slots/build.h"
#include "judge/steps/plan.h"

// Compiles and loads a solution and its reference, maps memory for the plan's cases, and takes the
// device's turn.
MUST_USE bool steps_set_up(struct judging *judging, const struct plan *plan, struct error *err);
// Lets a further executor reach the memory that steps_set_up has mapped.
MUST_USE bool steps_attach_executor(struct judging *judging, struct error *err);
// Starts and loads a new executor, if a call that ended badly has stopped the last.
MUST_USE bool steps_restart_executor(struct judging *judging, struct error *err);
// Runs an untimed round of each case until one fails, and counts them in the result's `cases`.
MUST_USE bool steps_check(struct judging *judging, const struct plan *plan, struct error *err);
// Times the cases, or counts the cost, as far as the plan says.
MUST_USE bool steps_measure(struct judging *judging, const struct plan *plan, struct error *err);
// Words the result, which is not ranked unless the caller makes it so.
void steps_accept(struct judging *judging, const struct plan *plan);

// All four, in order.
MUST_USE bool steps_judge(struct judging *judging, const struct plan *plan, struct error *err);
