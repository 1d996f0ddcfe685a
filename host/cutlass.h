// The CUTLASS headers, which submissions may include where the operator provides them.
#pragma once

#include "base/error.h"

struct cutlass {
    char version[32];      // such as "4.3.5"; empty where there are none
    char folders[2][1024]; // to include from: the library, and any separate utilities; or empty
};

// Looks in $WARPJUDGE_CUTLASS, a checkout or an installation. Fails where that is set to neither.
MUST_USE bool cutlass_find(struct cutlass *cutlass, struct error *err);
