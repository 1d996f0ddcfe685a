// What a candidate is writing in each language, and the record of how they wrote it.
#pragma once

#include "db/db.h"
#include "protocol/language.h"

// For each candidate. Past it drafts are still saved, but the editing is no longer recorded.
#define PLAYBACK_MAX_BYTES (8LL * 1024 * 1024)

struct draft {
    int64_t candidate_id;
    const char *problem;
    enum language language;
    int64_t base_revision;
    const char *source;
    const char *edits; // a JSON array, or NULL
    int64_t pastes;
    int64_t synced_ms;
};

// Adds `revision` and `synced_ms`. Fails with ERROR_CONFLICT unless it builds on the latest
// revision, or is that revision sent again.
MUST_USE bool draft_save(struct db *db, const struct draft *draft, cJSON *into, struct error *err);
// Adds `drafts`.
MUST_USE bool drafts_list(struct db *db, int64_t candidate_id, cJSON *into, struct error *err);
// Adds `languages`: those that the problem has a draft in, the last edited first.
MUST_USE bool draft_languages(struct db *db, int64_t candidate_id, const char *problem, cJSON *into,
                              struct error *err);
// Adds `batches` and `truncated`.
MUST_USE bool draft_playback(struct db *db, int64_t candidate_id, const char *problem,
                             enum language language, cJSON *into, struct error *err);
// Queues the draft, unless it is empty or the candidate has lately had the same source judged.
MUST_USE bool draft_submit(struct db *db, int64_t user_id, const char *problem,
                           enum language language, int64_t at_ms, struct error *err);
