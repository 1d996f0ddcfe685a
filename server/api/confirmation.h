// Nothing changes a standing unseen. A request that would is refused with a Consequences, and goes
// through when it is sent again with the token from that.
#pragma once

#include "server/api/events.h"

struct proposal {
    const struct event *event; // as it would be, or NULL where its settings stay
    struct standings_view view;
    const char *warning; // of anything else that it would do, or NULL
};

// Adds `ranks`: a RankChange for each row that differs.
void standings_add_changes(const struct standings *before, const struct standings *after,
                           const struct event *event, cJSON *into);

// For a reader. Fails with ERROR_CONFLICT unless the proposal has no consequences, or the request
// confirms just those that it has.
MUST_USE bool proposal_confirm(struct request *request, const struct event *event,
                               const struct proposal *proposal, struct error *err);
// The same, on any thread, for what changes no standing yet.
MUST_USE bool warning_confirm(struct request *request, const char *warning, struct error *err);

// For the transaction that makes a change. If request->changes_standings, and the contest's results
// are public already, tells everybody that they have changed, and why.
MUST_USE bool change_announce(struct request *request, const struct event *event, const char *cause,
                              struct error *err);
