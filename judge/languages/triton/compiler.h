// Turns a Triton file into modules. A rehearsal runs the file and gives PTX, and then ptxas runs in
// a box that the file has never been in.
#pragma once

#include "judge/languages/cuda/compiler.h"

// As compiler_run. The request's `entry` is the JSON of a rehearsal's orders. The compilation's
// `library` is a JSON object with each kernel's metadata under its name, and its `device_code` has
// the modules as in judge/wire/pieces.h, unless it is a listing.
MUST_USE bool triton_compile(const struct toolchain *toolchain,
                             const struct compile_request *request, int cancel_fd,
                             struct compilation *compilation, struct error *err);
