// Chooses and words an inspection's advice.
#pragma once

#include "judge/explain/advice.h"

MUST_USE struct advice_list inspection_advice(const struct result_inspection *inspection);
