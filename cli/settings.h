// Where a service's options come from besides its command line: WARPJUDGE_* variables, and then a
// file of `option = value` lines.
#pragma once

#include "base/words.h"
#include "cli/command.h"

// Fills in the options that the command line left out, keeping their text in `kept`. A variable
// that has been read is unset, so that it reaches no child. Does nothing to a command that has no
// `settings_of`.
MUST_USE bool settings_complete(struct invocation *invocation, struct words *kept,
                                struct error *err);
