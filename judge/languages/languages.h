// What a judge does differently for each language. Each has a folder here.
#pragma once

#include "judge/languages/cuda/compiler.h"
#include "protocol/language.h"

// As compiler_run, for the language of the request's `file_name`.
MUST_USE bool languages_compile(const struct toolchain *toolchain,
                                const struct compile_request *request, int cancel_fd,
                                struct compilation *compilation, struct error *err);
// Fails, with the remedy, where this host cannot judge the language.
MUST_USE bool languages_check(enum language language, struct error *err);
// The set of those that it can. It logs why one that is installed cannot be used.
unsigned languages_available(void);
