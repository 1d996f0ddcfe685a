// A submission as one reader may see it.
#pragma once

#include "db/submissions.h"
#include "db/users.h"
#include "server/site.h"

// In rising order.
enum sight {
    SIGHT_NONE,
    SIGHT_PUBLIC, // the verdict and times of an entry on a board
    SIGHT_SOURCE, // also its source and note
    SIGHT_ALL,
};

enum sight submission_sight(const struct submission_facts *facts, const struct user *reader);
// Fails with ERROR_NOT_FOUND where the reader may see less than `least`.
MUST_USE bool submission_find(struct db *db, int64_t id, const struct user *reader,
                              enum sight least, enum sight *sight, struct error *err);
// Adds the members of a Submission. Fails with ERROR_NOT_FOUND if it has been deleted.
MUST_USE bool submission_view(struct site *site, int64_t id, enum sight sight, cJSON *into,
                              struct error *err);
// Adds the members of a Live, but for `status`.
void live_describe(const struct live *live, cJSON *into);
