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
// `link` has a `name` and any `email`, and gets the rest of a CandidateLink's members.
MUST_USE bool candidate_invite(struct request *request, const struct event *screen,
                               struct intake *intake, bool preview, cJSON *link, struct error *err);
// Makes a preview that nobody sits, which submits the accepted solutions in the problems' packages.
// Yields its id, or 0 where there are none.
MUST_USE bool screen_submit_solutions(struct request *request, const struct event *screen,
                                      int64_t *id, struct error *err);

// Yields the `name` and `email` of the candidate who sent the submission, if the caller is not to
// see them; or else NULL.
MUST_USE bool submission_find_hidden(struct request *request, int64_t id, cJSON **candidate,
                                     struct error *err);
// In that case, blacks them out of the Submission.
MUST_USE bool submission_hide_name(struct request *request, int64_t id, cJSON *submission,
                                   struct error *err);
