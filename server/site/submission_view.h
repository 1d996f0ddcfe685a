// A submission as one reader may see it.
#pragma once

#include "db/submissions.h"
#include "db/users.h"
#include "server/site/request.h"

// In rising order.
enum sight {
    SIGHT_NONE,
    SIGHT_PUBLIC, // the verdict and times of an entry on a board
    SIGHT_SOURCE, // also its source and note
    SIGHT_REVIEW, // all of it, for a team-mate or an event's staff
    SIGHT_ALL,    // and may cancel it
};

enum sight submission_sight(const struct submission_facts *facts, const struct user *reader);
// Fails with ERROR_NOT_FOUND where the caller may see less than `least`. Staff who look at
// another's entry are audited.
MUST_USE bool request_submission(struct request *request, int64_t id, enum sight least,
                                 enum sight *sight, struct error *err);
// Adds the members of a Submission. Fails with ERROR_NOT_FOUND if it has been deleted.
MUST_USE bool submission_view(struct site *site, int64_t id, enum sight sight, cJSON *into,
                              struct error *err);
// Adds the members of a Live, but for `status`.
void live_describe(const struct live *live, cJSON *into);
