// Temporary folders for tests.
#pragma once

#include "base/attributes.h"

// A new folder that any user may enter and write to.
MUST_USE char *scratch_new(void);
// Writes FOLDER/relative_path, and the folders on the way.
void scratch_write(const char *folder, const char *relative_path, const char *text);
// Removes the folder with all that it holds, and frees its name.
void scratch_remove(char **folder);
#define AUTO_SCRATCH CLEANUP(scratch_remove)
