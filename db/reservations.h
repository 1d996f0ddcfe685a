// Places in contests that a roster holds for addresses that no account has confirmed yet.
#pragma once

#include "db/db.h"

// `team` may be NULL. It replaces any that the address had there.
MUST_USE bool reservation_set(struct db *db, int64_t contest_id, const char *email,
                              const char *team, struct error *err);
MUST_USE bool reservation_delete(struct db *db, int64_t contest_id, const char *email,
                                 struct error *err);
MUST_USE bool reservations_count(struct db *db, int64_t contest_id, int64_t *count,
                                 struct error *err);
// Adds `reserved`, a list of Reservation.
MUST_USE bool reservations_list(struct db *db, int64_t contest_id, cJSON *into, struct error *err);
// The same, with `event_id`, for the person's address if it is confirmed.
MUST_USE bool reservations_list_for(struct db *db, int64_t user_id, cJSON *into, struct error *err);
