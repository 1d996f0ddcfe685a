// Where warpjudge's own files are. An installation can be moved: all is found from the running
// program, which lies one folder below the root (bin/warpjudge). The caller frees each result.
#pragma once

#include "base/attributes.h"

// ROOT/relative
MUST_USE char *path_in_root(const char *relative);
// ROOT/libexec/warpjudge/name: a program that warpjudge starts.
MUST_USE char *path_of_helper(const char *name);
// ROOT/share/warpjudge/name: problems, pages and device sources.
MUST_USE char *path_of_shared(const char *name);
// The folder for what can be made again: $WARPJUDGE_CACHE, or warpjudge in the user's cache folder.
// It may not exist yet.
MUST_USE char *path_of_cache(void);
