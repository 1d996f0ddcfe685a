// People across all boards. The totals are worked out again only after a board has changed.
#pragma once

#include "db/users.h"

// Adds `total`, `entries` and `me`. The reader may be nobody.
MUST_USE bool ranking_list(struct db *db, const struct user *reader, struct page page, cJSON *into,
                           struct error *err);
// Adds `standings` and `solved`.
MUST_USE bool ranking_profile(struct db *db, const struct user *user, cJSON *into,
                              struct error *err);
// Adds the `activity` since then.
MUST_USE bool ranking_activity(struct db *db, const struct user *user, int64_t since_ms,
                               cJSON *into, struct error *err);
// Adds `solvers`.
MUST_USE bool ranking_solvers(struct db *db, const char *problem, cJSON *into, struct error *err);

struct tally;
void tally_free(struct tally **tally);
