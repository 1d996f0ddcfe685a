// The people and teams of an event.
#pragma once

#include "db/events.h"

#define EVENT_MAX_ENTRANTS 2000

// For adding to an event, in one transaction. Counting once serves a whole roster.
struct intake {
    int64_t event_id;
    int64_t team_size;
    int64_t room; // for entrants
};

MUST_USE bool intake_begin(struct db *db, int64_t event_id, struct intake *intake,
                           struct error *err);
// Fails with ERROR_CONFLICT where the event is full. Add a member in the same transaction.
MUST_USE bool entrant_insert(struct db *db, struct intake *intake, const char *name,
                             const char *team_code, int64_t *id, struct error *err);
MUST_USE bool entrant_add_member(struct db *db, const struct intake *intake, int64_t id,
                                 int64_t user_id, struct error *err);
// Puts the person in the entrant *id, or where that is 0 in a new one. Fails with ERROR_CONFLICT,
// changing nothing, where they have entered already, or the team or the event is full.
MUST_USE bool entrant_enter(struct db *db, struct intake *intake, const char *name,
                            const char *team_code, int64_t user_id, int64_t *id, struct error *err);
// By name or by code; the other is NULL. Yields 0 where there is none.
MUST_USE bool entrant_find(struct db *db, int64_t event_id, const char *name, const char *team_code,
                           int64_t *id, struct error *err);
// Yields 0 where there is no such entrant.
MUST_USE bool entrant_event(struct db *db, int64_t id, int64_t *event_id, struct error *err);

// Adds the members of an Entrant.
MUST_USE bool entrant_read(struct db *db, int64_t id, cJSON *into, struct error *err);
// Adds `entrants`.
MUST_USE bool entrants_list(struct db *db, int64_t event_id, cJSON *into, struct error *err);
// Adds `entrants`, each with `id`, `name`, `preview`, `extra_ms` and `disqualified`. Unless
// `only_id` is 0, they are only the previews and any with that id.
MUST_USE bool entrants_for_scoring(struct db *db, int64_t event_id, bool blind, int64_t only_id,
                                   cJSON *into, struct error *err);

struct entrant_settings {
    int64_t id;
    const char *name;
    int64_t extra_ms;
    bool disqualified;
    const char *reason; // for that; may be empty
};

MUST_USE bool entrant_update(struct db *db, const struct entrant_settings *settings,
                             struct error *err);
// Yields the entrant that the person was in, or 0. It goes too if it is left with no member and no
// entry.
MUST_USE bool entrant_leave(struct db *db, int64_t event_id, int64_t user_id, int64_t *id,
                            struct error *err);
// Fails with ERROR_CONFLICT once they have submitted.
MUST_USE bool entrant_delete(struct db *db, int64_t id, struct error *err);
