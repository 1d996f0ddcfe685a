// Sizes of a person's choosing, as the command line writes them.
#pragma once

#include "base/json.h"

#define OPTION_SIZES {"sizes", "M=64,N=1000", "run only these sizes, unranked"}

// "M=64, N=1000" as {"M": 64, "N": 1000}, which the caller owns even after a failure.
MUST_USE bool sizes_parse(const char *text, cJSON **sizes, struct error *err);
