// The text that a person starts a problem from. A candidate keeps those of the moment when they
// began, whatever becomes of the problem's own.
#pragma once

#include "db/starters.h"
#include "server/api/events.h"

// The one that the entrant keeps, or else the problem's. The caller frees it.
MUST_USE bool starters_read(const struct request *request, struct starter_key key, char **starter,
                            struct error *err);
// Sets the reply's `starter` and `starters` to the caller's.
MUST_USE bool starters_add(struct request *request, const char *slug, struct error *err);
MUST_USE bool starters_keep(const struct request *request, const struct event *screen,
                            int64_t candidate_id, struct error *err);
// The one that the problem gives, which the caller frees.
MUST_USE char *starter_of(const struct problem *problem, enum language language);
