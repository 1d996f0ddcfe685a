// The one search for nvcc and for the g++ that it will use. The scripts and the build run it too,
// through find_toolchain.c, so this folder needs only libc and none of CUDA's headers.
#pragma once

#include "host/cutlass.h"
#include "host/releases.h"

struct toolchain {
    char nvcc[1024];
    char root[1024];  // the toolkit's folder
    char version[32]; // such as "13.0.88"
    char host_compiler[1024];
    char host_compiler_root[1024]; // the folder above its bin
    char host_compiler_version[32];
    bool clashes_with_glibc; // see release_clashes_with_glibc
    struct cutlass cutlass;
    // The limits of a compile.
    int wall_ms; // less what a busy host takes from it
    unsigned long long memory_bytes;
};

// What to install where a search fails. Both are 0 where installing would not help.
struct toolchain_lack {
    int release; // of CUDA
    int gcc;     // a major version
};

// Takes $WARPJUDGE_NVCC, or else the first nvcc that suits the target among $CUDA_HOME, the
// installation's `toolkit`, $PATH and /usr/local/cuda. Takes $WARPJUDGE_HOST_COMPILER, or else the
// system's g++, or the newest g++-N that this nvcc accepts. A failure names each mismatch and the
// remedy.
MUST_USE bool toolchain_find(const struct target *target, struct toolchain *toolchain,
                             struct error *err);

// The places and the glibc that a search considers.
struct toolchain_host {
    const char *own_toolkit;    // the one that the scripts install
    const char *system_toolkit; // NVIDIA's packages'
    const char *compilers;      // the folder of the system's g++
    int glibc;
};
struct toolchain_host toolchain_this_host(const char *own_toolkit);
// toolchain_find, without CUTLASS and the limits.
MUST_USE bool toolchain_search(const struct toolchain_host *host, const struct target *target,
                               struct toolchain *toolchain, struct toolchain_lack *lack,
                               struct error *err);
