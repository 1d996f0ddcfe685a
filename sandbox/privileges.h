// The user and the capabilities of a process in a box.
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

// Becomes `uid`, unless that is 0, and fails if the process would still be root. Landlock cannot
// lift a granted path out of root's private folders as a mount does, so with `passes_folders` the
// new user keeps the one capability to get through them, also across an exec.
MUST_USE bool privileges_give_up(uid_t uid, gid_t gid, bool passes_folders, struct error *err);
// Drops each capability that is not a bit of `kept`.
MUST_USE bool privileges_keep(uint32_t kept, struct error *err);
