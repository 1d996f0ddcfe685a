// Temporary folders for tests.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/attributes.h"

// A new folder that any user may enter and write to.
MUST_USE char *scratch_new(void);
// Writes FOLDER/relative_path, and the folders on the way.
void scratch_write(const char *folder, const char *relative_path, const char *text);
// Removes the folder with all that it holds, and frees its name.
void scratch_remove(char **folder);
#define AUTO_SCRATCH CLEANUP(scratch_remove)

// Mounts a tmpfs of that size on the folder, which only this process and its children see. False
// where the host does not allow that. Unmount it before the folder is removed.
MUST_USE bool scratch_mount_disk(const char *folder, size_t bytes);
