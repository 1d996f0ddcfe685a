// The runner's processes. The first never loads the submission. It forks ahead of each call, while
// the referee works. The child installs the last filter, takes its request and drops the judge's
// socket, and only then may load submitted code. So every call is a first call.
#pragma once

#include "judge/wire/runner.h"

// Returns once for each call, in its child, with the relay started. The first process ends in
// here. What goes wrong in a call can be written to the report that this returns.
struct call_report *calls_await(struct call_request *request);
// Tells the executor that solve has returned.
void calls_finish(void);
