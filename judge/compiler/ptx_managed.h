// Moves __managed__ variables out of the driver's hands. It would put them in the executor, where
// host code cannot see them, so each is reached through a pointer instead:
//
//   .global .attribute(.managed) .u32 n = 7;      .global .u32 n = 7; .global .u64 n$managed;
//   .entry kernel() {                             .entry kernel() { .reg .u64 n; ld n, [n$managed];
//
// The register hides the variable, which only keeps the first value. For each call the executor
// copies that to managed memory, and sets the pointer. Every line keeps its number.
#pragma once

#include "base/error.h"

// Leaves a file that has no such variable as it is.
MUST_USE bool ptx_managed_rewrite(const char *path, struct error *err);
