// Chooses and words an inspection's advice.
#pragma once

#include "base/json.h"

// The `advice` for an `inspection`, which the caller owns: at most three, the weightiest first.
MUST_USE cJSON *inspection_advice(const cJSON *inspection);
