// What namespaces give and Landlock does not, or only on later kernels: a box that shares the
// host's processes, sockets and files must still leave them alone. A second seccomp filter refuses
// some calls outright, and has init decide on those that name a process or start one.
#pragma once

#include <sys/types.h>

#include "base/error.h"

struct warden {
    int fd;           // readable when a call awaits its answer
    pid_t session;    // all in the box belong to it, and nothing else does
    int most_threads; // 0 for no limit
    int threads;      // the box has no more than this many
};

// For the program, which must lead a session. The descriptor is for init.
MUST_USE bool warden_install(int *fd, struct error *err);
// For init.
void warden_answer(struct warden *warden);
