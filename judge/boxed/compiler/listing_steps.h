// A listing: what ptxas, c++filt and nvdisasm say about a file's device code.
#pragma once

#include "judge/boxed/compiler/plan.h"

// Makes the plan end with a listing, in place of the host library's steps.
MUST_USE bool plan_for_listing(struct plan *plan, struct error *err);
