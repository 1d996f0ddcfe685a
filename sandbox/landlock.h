// Landlock: which files a box may open, where it has no mounts of its own. A domain also keeps
// ptrace, and the private parts of /proc, from reaching any process outside it.
#pragma once

#include "sandbox/control.h"

// The version of the kernel's interface; -1 and errno where there is none.
int landlock_abi(void);
// Confines this process to the grants, its working folder and, for an executor, its part of /proc.
// Leaves descriptors open, which must stay so in some process for as long as the box lives.
MUST_USE bool landlock_enter(const struct box_orders *orders, char **grants, struct error *err);
// Enters a domain within the present one, which puts the parent out of reach too.
MUST_USE bool landlock_part_from_parent(struct error *err);
