// What passes between the caller and box-init, over the socket that is init's standard input: one
// box_orders in, and one sandbox_state out. When the caller's end closes, init ends the box.
#pragma once

#include <sys/types.h>

#include "sandbox/sandbox.h"

#define BOX_INIT_HELPER "box-init"

struct box_orders {
    enum sandbox_policy policy;
    bool gpu;
    struct sandbox_limits limits;
    uid_t uid; // to become; 0 where the box has a user namespace instead
    gid_t gid;
};
