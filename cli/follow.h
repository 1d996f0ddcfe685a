// A submission on a site, from its progress to its result.
#pragma once

#include <stdint.h>

#include "cli/command.h"
#include "cli/origins.h"
#include "cli/remote.h"
#include "protocol/result.h"

// Shows progress on standard error until the submission is done, and then prints it. The first time
// that `cancel_wanted` is true, the site is told to cancel; it may be NULL. Outlasts a restart of
// the site, and a proxy that lets no event stream through. The caller gets the result, if it
// passes a zeroed `result`. `source` is what was sent, or NULL.
enum exit_status follow_submission(const struct remote *remote, int64_t id, bool json,
                                   bool (*cancel_wanted)(void), const struct joined_source *source,
                                   struct result *result, struct error *err);
