// One source that holds every repair, so that they are all compiled at once. On the emulator, a
// trial's `repair` chooses one by its place in the list, from 1.
#pragma once

#include "judge/mutation/repairs.h"

// The compiler reports an error in a repair on this line, plus the repair's place from 0.
#define SCHEMA_FIRST_LINE 1000000

// It leaves out those that are dropped. The caller frees it.
MUST_USE char *schema_write(const char *source, const struct repairs *repairs);
