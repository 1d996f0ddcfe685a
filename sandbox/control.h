// What passes between the caller and box-init. The socket that is init's standard input carries one
// box_orders in, and one sandbox_state out. When the caller's end closes, init ends the box.
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "sandbox/sandbox.h"

#define BOX_INIT_HELPER "box-init"
// Init's descriptors from here on: the program's own, the spec's files, and the cgroup.
#define BOX_FIRST_PASSED_FD 3

struct box_orders {
    enum sandbox_back_end back_end;
    enum sandbox_policy policy;
    bool gpu;
    struct sandbox_limits limits;
    uid_t uid; // to become; 0 to stay the caller's user
    gid_t gid;
    int first_file_fd;
    int cgroup_fd;         // of its cgroup.procs; -1 for none
    char folder[PATH_MAX]; // under Landlock: the working folder, for init to make
};

// What a box may reach is a list of words, each one of these letters and then a path.
enum grant {
    GRANT_SYSTEM = 's', // to read and run, if it exists
    GRANT_READ = 'r',   // the same, and it must exist
    GRANT_DEVICE = 'd',
    GRANT_HIDDEN = 'h', // although a folder above it is granted
    GRANT_FILE = 'f',   // the next of the spec's files; the path is relative
};
