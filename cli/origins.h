// Turns the lines that a result names in a joined source back into files and their lines.
#pragma once

#include "cli/headers.h"
#include "protocol/result.h"

// These change nothing for a source with no local headers. Each `line` gains a `file`, where it has
// room for one. What explains a kernel line by line keeps the joined source's numbers, and gets a
// note.
void origins_restore_json(const struct joined_source *source, cJSON *result);
void origins_restore(const struct joined_source *source, struct result *result);
// A copy, which the caller owns.
MUST_USE struct result origins_restored(const struct joined_source *source,
                                        const struct result *result);
