#include "db/drafts.h"

#include <inttypes.h>
#include <string.h>

#include "db/query.h"
#include "db/queue.h"

// So that empty batches use up the record too.
#define BATCH_OVERHEAD_BYTES 64
// Reading all of a candidate's sources would hold up the event loop.
#define ENTRIES_COMPARED 20

static bool record(struct db *db, const struct draft *draft, struct error *err)
{
    int64_t bytes =
        BATCH_OVERHEAD_BYTES + (int64_t)strlen(draft->edits ? draft->edits : draft->source);
    int64_t recorded_bytes = 0;
    return query_integer(db,
                         SQL("UPDATE candidates SET pastes = pastes + ?,"
                             " recorded_bytes = recorded_bytes + ? WHERE entrant_id = ?"
                             " RETURNING recorded_bytes",
                             INTEGER(draft->pastes), INTEGER(bytes), INTEGER(draft->candidate_id)),
                         &recorded_bytes, err) &&
           (recorded_bytes > PLAYBACK_MAX_BYTES ||
            query_run(db,
                      SQL("INSERT INTO edit_batches VALUES (?, ?, ?, ? + 1, ?, ?, ?)",
                          INTEGER(draft->candidate_id), TEXT(draft->problem),
                          TEXT(language_names[draft->language]), INTEGER(draft->base_revision),
                          INTEGER(draft->synced_ms), TEXT(draft->edits),
                          TEXT(draft->edits ? NULL : draft->source)),
                      err));
}

bool draft_save(struct db *db, const struct draft *draft, cJSON *into, struct error *err)
{
    AUTO_JSON cJSON *saved = NULL;
    if (!query_row(db,
                   SQL("SELECT revision, synced_ms, source = ? AS same FROM drafts"
                       " WHERE entrant_id = ? AND problem = ? AND language = ?",
                       TEXT(draft->source), INTEGER(draft->candidate_id), TEXT(draft->problem),
                       TEXT(language_names[draft->language])),
                   &saved, err)) {
        return false;
    }
    int64_t latest = json_integer(saved, "revision");
    if (latest != draft->base_revision) {
        cJSON_AddNumberToObject(into, "revision", (double)latest);
        cJSON_AddNumberToObject(into, "synced_ms", (double)json_integer(saved, "synced_ms"));
        return json_integer(saved, "same") ||
               error_set(err, ERROR_CONFLICT,
                         "the draft has been saved from elsewhere, and is at revision %" PRId64,
                         latest);
    }
    const struct query *save = SQL(
        "REPLACE INTO drafts VALUES (?, ?, ?, ? + 1, ?, ?) RETURNING revision, synced_ms",
        INTEGER(draft->candidate_id), TEXT(draft->problem), TEXT(language_names[draft->language]),
        INTEGER(latest), INTEGER(draft->synced_ms), TEXT(draft->source));
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && query_members(db, save, into, err) &&
           record(db, draft, err) && txn_commit(&txn, err);
}

bool drafts_list(struct db *db, int64_t candidate_id, cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL("SELECT problem, language, source, revision, synced_ms FROM drafts"
                          " WHERE entrant_id = ? ORDER BY problem, language",
                          INTEGER(candidate_id)),
                      into, "drafts", err);
}

bool draft_languages(struct db *db, int64_t candidate_id, const char *problem, cJSON *into,
                     struct error *err)
{
    return query_list(
        db,
        SQL("SELECT language AS \":text\" FROM drafts WHERE entrant_id = ? AND problem = ?"
            " ORDER BY synced_ms DESC, language",
            INTEGER(candidate_id), TEXT(problem)),
        into, "languages", err);
}

bool draft_playback(struct db *db, int64_t candidate_id, const char *problem,
                    enum language language, cJSON *into, struct error *err)
{
    const struct query *truncated =
        SQL("SELECT recorded_bytes > ? AS \"truncated:bool\" FROM candidates WHERE entrant_id = ?",
            INTEGER(PLAYBACK_MAX_BYTES), INTEGER(candidate_id));
    const struct query *batches =
        SQL("SELECT revision, synced_ms, edits AS \"edits:json\", source FROM edit_batches"
            " WHERE entrant_id = ? AND problem = ? AND language = ? ORDER BY revision",
            INTEGER(candidate_id), TEXT(problem), TEXT(language_names[language]));
    return query_members(db, truncated, into, err) && query_list(db, batches, into, "batches", err);
}

bool draft_submit(struct db *db, int64_t user_id, const char *problem, enum language language,
                  int64_t at_ms, struct error *err)
{
    AUTO_JSON cJSON *draft = NULL;
    if (!query_row(
            db,
            SQL("SELECT entrant_id, source FROM candidates JOIN drafts USING (entrant_id)"
                " WHERE user_id = ?1 AND problem = ?2 AND language = ?4 AND source <> '' AND NOT "
                "EXISTS"
                " (SELECT 1 FROM submission_texts AS texts WHERE texts.source = drafts.source"
                "  AND submission_id IN (SELECT id FROM submissions WHERE user_id = ?1"
                "   AND problem = ?2 AND language = ?4 AND kind = 'submit' AND purpose = 'entry'"
                "   AND coalesce(verdict, '') NOT IN ('cancelled', 'judge_error')"
                "   ORDER BY id DESC LIMIT ?3))",
                INTEGER(user_id), TEXT(problem), INTEGER(ENTRIES_COMPARED),
                TEXT(language_names[language])),
            &draft, err)) {
        return false;
    }
    struct new_submission submission = {.user_id = user_id,
                                        .kind = "submit",
                                        .problem = problem,
                                        .language = language,
                                        .source = json_string_or(draft, "source", ""),
                                        .options = "{}",
                                        .created_ms = at_ms,
                                        .purpose = PURPOSE_ENTRY,
                                        .entrant_id = json_integer(draft, "entrant_id"),
                                        .automatic = true};
    int64_t id = 0;
    return !draft || queue_add(db, &submission, &id, err);
}
