// Letting a person into a contest.
#pragma once

#include "db/entrants.h"
#include "server/site/request.h"

#define TEAM_NAME_MAX_BYTES 64

// Puts the person in the entrant *id, or where that is 0 in a new one of this name. Fails as
// entrant_enter does.
MUST_USE bool contest_admit(struct db *db, const struct event *contest, struct intake *intake,
                            const char *name, int64_t user_id, int64_t *id, struct error *err);
// Enters the person wherever a roster holds a place for their confirmed address.
MUST_USE bool reservations_take(struct request *request, const struct user *user,
                                struct error *err);
