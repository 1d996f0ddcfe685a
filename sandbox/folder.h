// The working folder of a box under Landlock, which has no mounts: a private one in $TMPDIR.
#pragma once

#include "sandbox/control.h"

// A path that nobody can guess, which the caller frees.
MUST_USE char *folder_choose(void);
// For init: makes the folder with the granted files in it, and closes their descriptors.
MUST_USE bool folder_enter_new(const struct box_orders *orders, char **grants, struct error *err);
// The room that its files take. These two follow no link, and take a folder that is not there.
size_t folder_measure(const char *path);
void folder_remove(const char *path);
