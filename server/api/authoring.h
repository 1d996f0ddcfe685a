// What the handlers of the site's own problems share. The request's parameter is the slug.
#pragma once

#include "catalogue/archive/archive.h"
#include "server/site/request.h"

// These two fail with ERROR_NOT_FOUND unless the caller is one of its authors, or an admin.
MUST_USE bool request_own_problem(const struct request *request, const char *slug,
                                  struct own_problem *own, struct error *err);
// Also fails, with ERROR_CONFLICT, while the operator's folder has it.
MUST_USE bool request_editable_problem(const struct request *request, struct own_problem *own,
                                       struct error *err);
// Fails with ERROR_CONFLICT unless `digest`, which the caller last saw, is still the draft's.
MUST_USE bool draft_check_unchanged(const struct request *request, const struct own_problem *own,
                                    const char *digest, struct error *err);
