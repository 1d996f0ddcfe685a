// The files that a box sees.
#pragma once

#include "base/words.h"
#include "sandbox/sandbox.h"

// Adds the bubblewrap options that build the tree. They read the spec's files from descriptors
// `first_file_fd` and on.
void tree_add_options(struct words *command, const struct sandbox_spec *spec, int first_file_fd);
