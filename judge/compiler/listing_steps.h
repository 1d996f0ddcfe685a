// A listing: what ptxas, c++filt and nvdisasm say about a file's device code.
#pragma once

#include "judge/compiler/plan.h"

// Its parts are texts, in this order, with a NUL after each. Each is cut at a limit.
enum listing_part {
    LISTING_RESOURCES, // of ptxas -v
    LISTING_NAMES,     // demangled: a line for each LISTING_FUNCTION_HEADING of the resources
    LISTING_PTX,
    LISTING_SASS, // with line information; empty where the toolkit has no nvdisasm
    LISTING_PARTS,
};

#define LISTING_FUNCTION_HEADING "Function properties for "

// In the compiler's box: makes the plan end with a listing, in place of the host library's steps.
MUST_USE bool plan_for_listing(struct plan *plan, struct error *err);
