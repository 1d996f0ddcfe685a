// The Python that has Triton, where the host has one.
#pragma once

#include "base/error.h"
#include "base/words.h"

struct python {
    const char *program; // its own file, outside any virtual environment
    const char *version;
    const char *triton_version;
    const char *triton_folder; // that holds the package
    struct words visible;      // all that a box needs to run it
};

// Takes $WARPJUDGE_PYTHON, or else the installation's `triton`, and runs it the first time that
// this is called. Fails with ERROR_NOT_FOUND where there is neither, and otherwise says what is
// wrong with it. Safe from any thread; the result lasts as long as the process.
MUST_USE bool python_find(const struct python **python, struct error *err);
