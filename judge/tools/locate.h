// Finds NVIDIA's tools on this machine.
#pragma once

#include "base/error.h"
#include "judge/languages/cuda/compiler.h"

enum tool_kind {
    TOOL_PROFILER,  // Nsight Compute
    TOOL_SANITIZER, // compute-sanitizer
};

struct tool {
    const char *title;
    char program[1024]; // the real one, and no script that stands for it: a box has no shell
    char folder[1024];  // with all that the program needs
};

// Looks where $WARPJUDGE_NCU or $WARPJUDGE_SANITIZER points, if that is set; or else in the
// toolkit, around $PATH and in the usual places. Fails with ERROR_UNSUPPORTED and the remedy.
MUST_USE bool tool_locate(enum tool_kind kind, const struct toolchain *toolchain, struct tool *tool,
                          struct error *err);
