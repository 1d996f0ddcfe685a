// The screen that the caller, a candidate, is sitting.
#pragma once

#include "server/api/events.h"

MUST_USE bool request_sitting(const struct request *request, struct sitting *sitting,
                              struct event *screen, struct error *err);
// Fails with ERROR_CONFLICT unless its clock is running, and ERROR_NOT_FOUND on another problem.
MUST_USE bool sitting_check_work(const struct request *request, const struct sitting *sitting,
                                 const struct event *screen, const char *slug, struct error *err);
