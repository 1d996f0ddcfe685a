// The C++ statements that call a problem's functions. They take the arguments from an array,
// `const warpjudge_value *warpjudge_values`.
#pragma once

#include "base/buffer.h"
#include "catalogue/problem.h"

// The declarations that the statements need.
void calls_add_types(struct buffer *text);

// Takes the arguments of solve, in order.
void calls_add_solve(struct buffer *text, const struct problem *problem);

// Each takes three values for each of the problem's arguments, and then a seed.
enum reference_function {
    REFERENCE_ANSWER,
    REFERENCE_PREPARE,
    REFERENCE_REVIEW,
};
enum reference_slot {
    SLOT_INPUT, // or the scalar
    SLOT_EXPECTED,
    SLOT_GIVEN,
    SLOT_COUNT,
};
// Calls the one that `int warpjudge_function` names.
void calls_add_reference(struct buffer *text, const struct problem *problem);
