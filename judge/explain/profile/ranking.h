// The few largest of some JSON objects.
#pragma once

#include "base/json.h"

// Takes `item`. Keeps the array in falling order of the member `key`, equals in their order of
// arrival, and no longer than `most`.
void ranking_insert(cJSON *array, cJSON *item, const char *key, int most);
