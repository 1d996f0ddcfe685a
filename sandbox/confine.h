// The last filter before submitted host code, for use inside a SANDBOX_RUNNER box.
#pragma once

#include "base/error.h"

struct sandbox_call_filter;

// Builds the filter once, so that each call pays only for installing it. It lives for ever.
MUST_USE bool sandbox_call_filter_make(struct sandbox_call_filter **filter, struct error *err);

// From here on the process may load libraries, compute, start threads, abort, and use the
// descriptors that it has. It may not fork, start programs, signal or inspect another process,
// make sockets, or map memory that escapes its limit: those calls fail with EPERM.
MUST_USE bool sandbox_confine_call(const struct sandbox_call_filter *filter, struct error *err);
