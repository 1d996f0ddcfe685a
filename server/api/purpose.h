// What a new submission is for, and whether its author may make it now.
#pragma once

#include "server/site/request.h"

// Sets its purpose and entrant. It has its kind and problem, which may be one that does not exist:
// no refusal here tells anything of a problem that the caller may not see.
MUST_USE bool purpose_decide(struct request *request, struct new_submission *submission,
                             struct error *err);
