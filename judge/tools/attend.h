// What the judge and the helper `attend` agree on.
#pragma once

#include "judge/runner/call.h"

// These follow the descriptors of an executor, which the tool passes on to it.
enum {
    ATTEND_FD_TEXT = BOX_FD_OUTPUT + 1, // the tool's standard output
    ATTEND_FD_REPORT,                   // gets the file at ATTEND_REPORT_PATH, once the tool ends
};

#define ATTEND_REPORT_PATH "report.ncu-rep"
