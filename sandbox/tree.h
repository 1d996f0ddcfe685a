// The files that a box sees, whichever back end makes it.
#pragma once

#include "base/words.h"
#include "sandbox/control.h"

// Adds a word for each grant. The working folder and /proc are the back end's to give.
void tree_list_grants(const struct sandbox_spec *spec, struct words *grants);
