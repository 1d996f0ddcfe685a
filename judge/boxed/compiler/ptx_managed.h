// Moves __managed__ variables out of the driver's hands. It would put them in the executor, where
// host code cannot see them, so each is reached through a pointer instead:
//
//   .global .attribute(.managed) .u32 n = 7;     .global .u64 n$managed; .global .u32 n = 7;
//   .entry kernel() {                            .entry kernel() { ld.u64 n$at, [n$managed];
//       st.u32 [n], 1;                               st.u32 [n$at], 1;
//
// The variable itself then only keeps the first value. For each call the executor
// copies that to managed memory, and sets the pointer. Every line keeps its number.
#pragma once

#include "base/error.h"

// Leaves a file that has no such variable as it is.
MUST_USE bool ptx_managed_rewrite(const char *path, struct error *err);
