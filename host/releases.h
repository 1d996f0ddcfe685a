// Which release of the CUDA toolkit suits which driver, GPU, g++ and glibc. Pure functions.
#pragma once

#include <stddef.h>

#include "base/error.h"

// Versions of CUDA and of glibc are compared in this form.
#define VERSION(major, minor) ((major) * 100 + (minor))
#define VERSION_PARTS(version) (version) / 100, (version) % 100
// From a number such as 12040, as the driver gives it.
#define VERSION_OF_DRIVER(number) VERSION((number) / 1000, (number) % 1000 / 10)
#define RELEASE_OLDEST VERSION(12, 4)

#define MOST_GPU_MODELS 8

// What compiled code must run on. Zeroed, it is the emulator, which any release suits.
struct target {
    int driver; // the CUDA version that the driver supports
    size_t count;
    struct target_gpu {
        char name[128];
        int capability; // such as 86
    } gpus[MOST_GPU_MODELS];
};

// Ignores a second GPU of one compute capability.
void target_add_gpu(struct target *target, const char *name, int capability);

// Whether the target's driver and GPUs run what this release compiles. The error is a clause with
// no subject, such as "is too old for the RTX 5090, ...".
MUST_USE bool release_suits(int release, const struct target *target, struct error *err);
// The major version of the newest g++ that it accepts; INT_MAX for a release that we do not know.
int release_newest_gcc(int release);
// Whether its headers and this glibc's declare a math function differently, which stops every
// compile unless the compiler hides glibc's declarations.
bool release_clashes_with_glibc(int release, int glibc);

// The release to install on a host whose g++ has the major version `gcc`. One that needs neither
// another g++ nor a hidden declaration comes first, and then one that is no newer than the driver.
MUST_USE bool release_choose(const struct target *target, int gcc, int glibc, int *release,
                             struct error *err);
