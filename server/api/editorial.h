// Who may read a problem's editorial and its tuned solution.
#pragma once

#include "server/site/request.h"

enum editorial_state {
    EDITORIAL_OPEN,
    EDITORIAL_UNSOLVED, // it opens if they choose to look
    EDITORIAL_SIGNED_OUT,
    EDITORIAL_IN_EVENT,
};

// For a problem that is open for practice.
MUST_USE bool request_editorial_state(const struct request *request, const char *slug,
                                      enum editorial_state *state, struct error *err);
