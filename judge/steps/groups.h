// Partial credit: judges every case, and counts those that pass in each of three groups.
#pragma once

#include "judge/steps/plan.h"

// As steps_judge, with the same verdict. Code that was run at all also gets `cases.groups`, and
// a time or a cost if it passes every large case.
MUST_USE bool groups_judge(struct judging *judging, const struct plan *plan, struct error *err);
