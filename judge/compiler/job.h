// All that goes into the compiler's box: its command line and its files.
#pragma once

#include "base/words.h"
#include "judge/compiler/compiler.h"
#include "sandbox/sandbox.h"

// Most of a build goes to parsing headers. Features that few files use more than double them,
// so a build has each only if the source turns out to need it.
enum job_feature {
    JOB_EXTENDED_LAMBDAS = 1 << 0,
    JOB_SPECIAL_FUNCTIONS = 1 << 1, // std::cyl_bessel_j and its kin
    JOB_RELOCATABLE = 1 << 2,       // dynamic parallelism, which makes all device code slower
};

struct job {
    struct words arguments;
    struct words paths;
    struct sandbox_file *files; // one for each path
    struct buffer description;  // of the arguments and files, without ambiguity
};

// A guess from the text, which only saves a failed build.
unsigned job_features_expected(const struct compile_request *request);
// Those whose absence may explain the messages of a failed build.
unsigned job_features_missed(const char *output);

// Takes a zeroed job, which the caller frees after a failure too.
MUST_USE bool job_make(const struct toolchain *toolchain, const struct compile_request *request,
                       unsigned features, struct job *job, struct error *err);
void job_free(struct job *job);
