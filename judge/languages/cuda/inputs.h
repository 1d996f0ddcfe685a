// All that goes into the compiler's box: its command line and its files.
#pragma once

#include "base/words.h"
#include "judge/languages/cuda/compiler.h"
#include "sandbox/sandbox.h"

// Most of a build goes to parsing headers. Features that few files use more than double them,
// so a build has each only if the source turns out to need it.
enum compile_feature {
    FEATURE_EXTENDED_LAMBDAS = 1 << 0,
    FEATURE_SPECIAL_FUNCTIONS = 1 << 1, // std::cyl_bessel_j and its kin
    FEATURE_RELOCATABLE = 1 << 2,       // dynamic parallelism, which makes all device code slower
};

struct compile_inputs {
    struct words arguments;
    struct words paths;
    struct sandbox_file *files; // one for each path
    struct buffer description;  // of the arguments and files, without ambiguity
};

// A guess from the text, which only saves a failed build.
unsigned inputs_features_expected(const struct compile_request *request);
// Those whose absence may explain the messages of a failed build.
unsigned inputs_features_missed(const char *output);

// Takes zeroed inputs, which the caller frees after a failure too.
MUST_USE bool inputs_make(const struct toolchain *toolchain, const struct compile_request *request,
                          unsigned features, struct compile_inputs *inputs, struct error *err);
void inputs_free(struct compile_inputs *inputs);
