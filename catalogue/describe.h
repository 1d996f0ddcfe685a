// What people read about a problem, generated from its rules so that the two cannot disagree.
#pragma once

#include "catalogue/problem.h"

// The declaration of solve, which the caller frees.
MUST_USE char *describe_signature(const struct problem *problem);
