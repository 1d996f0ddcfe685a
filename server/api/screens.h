// A candidate as staff see them.
#pragma once

#include "server/api/events.h"

// Adds the members of a Candidate.
MUST_USE bool candidate_describe(struct request *request, const struct event *screen,
                                 const struct standings *standings, int64_t id, cJSON *into,
                                 struct error *err);
// The candidate in the path, and their screen. Fails as request_event does.
MUST_USE bool request_candidate(struct request *request, enum power least, struct event *screen,
                                struct sitting *sitting, struct error *err);
