// What the judge and the helper `tool-launcher` agree on.
#pragma once

#include "judge/wire/runner.h"

// These follow the descriptors of an executor, which the tool passes on to it.
enum {
    LAUNCHER_FD_TEXT = BOX_FD_OUTPUT + 1, // the tool's standard output
    LAUNCHER_FD_REPORT, // gets the file at LAUNCHER_REPORT_PATH, once the tool ends
};

#define LAUNCHER_REPORT_PATH "report.ncu-rep"
