// Moves the queue on, in one transaction: records the jobs that have ended, charges for time
// used, and takes as many jobs as there is room for. Only once that is on disk does anybody hear of
// it. What does not fit in a few milliseconds is left for the next turn.
#pragma once

#include "server/dispatch/dispatch.h"

// Where this fails, nothing has changed.
MUST_USE bool advance_queue(struct dispatch *dispatch, struct error *err);
// Gives a job that waits the verdict `cancelled`. Does nothing to any other.
MUST_USE bool advance_cancel_waiting(struct dispatch *dispatch, int64_t id, struct error *err);
