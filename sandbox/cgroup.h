// Limits on a box as a whole, where a cgroup (version 2) is delegated to us.
#pragma once

#include "sandbox/sandbox.h"

// Makes a cgroup for one box, which a process joins by writing 0 to `procs_fd`. Where none is
// delegated, succeeds and leaves both results as they were.
MUST_USE bool cgroup_make(const struct sandbox_limits *limits, char **path, int *procs_fd,
                          struct error *err);
// By its own limit, not the host's.
bool cgroup_ran_out_of_memory(const char *path);
// Kills all that is in it, and removes it. Leaves NULL; takes NULL.
void cgroup_remove(char **path);
