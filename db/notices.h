// Mail about candidates that the site owes, and what it needs to write it. A trigger adds a notice
// when a candidate finishes.
#pragma once

#include "db/db.h"

// It replaces any that they had.
MUST_USE bool notice_add_reminder(struct db *db, int64_t candidate_id, int64_t due_ms,
                                  struct error *err);
// Deletes one that is due, and yields its `entrant_id`, `kind` and `due_ms`; or NULL.
MUST_USE bool notice_take_due(struct db *db, int64_t now_ms, cJSON **notice, struct error *err);
// Yields their user's `id`, and `name`, `email`, `expires_ms`, `may_start`, `minutes` and `title`.
MUST_USE bool notice_read_candidate(struct db *db, int64_t candidate_id, cJSON **candidate,
                                    struct error *err);
// Adds `staff`: the `id` and confirmed `email` of those who may read the candidate's report.
MUST_USE bool notice_list_staff(struct db *db, int64_t candidate_id, cJSON *into,
                                struct error *err);
