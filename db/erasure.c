#include "db/erasure.h"

#include <string.h>

#include "db/query.h"
#include "db/reserve.h"
#include "db/wal.h"

// A step's work is counted in bytes written. A row that many indexes know costs pages of each.
#define STEP_BYTES ((int64_t)(512 * KIB))
#define INDEXED_ROW "16384"
#define PLAIN_ROW "1024"
#define SKIPPED_ROW_BYTES 1024

struct step {
    struct db *db;
    int64_t left_bytes;
};

struct erasure {
    const char *kind;
    int64_t subject_id;
    int64_t bound;
};

static const char *const part_names[PART_COUNT] = {
    [PART_RUNS] = "runs", [PART_UNRANKED] = "unranked", [PART_SHARES] = "shares"};

const char *account_part_name(enum account_part part)
{
    return part_names[part];
}

// The query deletes one row and returns its cost. Repeats it until there is none, or the step is
// spent. So a step that has bytes left has finished all that it began.
static bool delete_rows(struct step *step, const struct query *query, struct error *err)
{
    for (int64_t bytes = 1; bytes && step->left_bytes > 0; step->left_bytes -= bytes) {
        if (!query_integer(step->db, query, &bytes, err)) {
            return false;
        }
    }
    return true;
}

static bool delete_shares(struct step *step, int64_t user_id, int64_t until_ms, struct error *err)
{
    return delete_rows(step,
                       SQL("DELETE FROM shares WHERE rowid = (SELECT rowid FROM shares"
                           " WHERE user_id = ? AND created_ms <= ?)"
                           " RETURNING stored_bytes + " INDEXED_ROW,
                           INTEGER(user_id), INTEGER(until_ms)),
                       err);
}

static bool delete_editing(struct step *step, int64_t entrant_id, struct error *err)
{
    const struct query *batch =
        SQL("DELETE FROM edit_batches WHERE rowid = (SELECT rowid FROM edit_batches"
            " WHERE entrant_id = ?) RETURNING length(coalesce(edits, source, '')) + " PLAIN_ROW,
            INTEGER(entrant_id));
    const struct query *draft = SQL("DELETE FROM drafts WHERE rowid = (SELECT rowid FROM drafts"
                                    " WHERE entrant_id = ?) RETURNING length(source) + " PLAIN_ROW,
                                    INTEGER(entrant_id));
    return delete_rows(step, batch, err) && delete_rows(step, draft, err);
}

// Takes the person's submissions from the newest down, so reruns go before their originals. Those
// that a contest's standings rest on are emptied and disowned, and the others deleted.
static bool erase_submissions(struct step *step, int64_t user_id, struct error *err)
{
    while (step->left_bytes > 0) {
        AUTO_JSON cJSON *row = NULL;
        if (!query_row(step->db,
                       SQL("SELECT id, stored_bytes + " INDEXED_ROW " AS bytes, kind = 'submit'"
                           " AND verdict IS NOT NULL AND (purpose <> 'rejudge' OR EXISTS"
                           "  (SELECT 1 FROM long_writes WHERE action = 'apply' AND event_id ="
                           "   (SELECT event_id FROM entrants WHERE id = entrant_id)))"
                           " AND EXISTS (SELECT 1 FROM entrants JOIN events ON events.id = event_id"
                           "  WHERE entrants.id = entrant_id AND events.kind = 'contest') AS stays"
                           " FROM submissions WHERE user_id = ? ORDER BY id DESC LIMIT 1",
                           INTEGER(user_id)),
                       &row, err)) {
            return false;
        }
        if (!row) {
            break;
        }
        int64_t id = json_integer(row, "id");
        const struct query *empty = SQL(
            "UPDATE submission_texts SET source = '', result = json_object("
            "'verdict', result ->> 'verdict', 'message', 'Its author has deleted their account.')"
            " WHERE submission_id = ?",
            INTEGER(id));
        const struct query *disown =
            SQL("UPDATE submissions SET user_id = " DELETED_USER ", idempotency_key = NULL,"
                " request_hash = NULL WHERE id = ?",
                INTEGER(id));
        if (json_integer(row, "stays")
                ? !query_run(step->db, empty, err) || !query_run(step->db, disown, err)
                : !query_run(step->db, SQL("DELETE FROM submissions WHERE id = ?", INTEGER(id)),
                             err)) {
            return false;
        }
        step->left_bytes -= json_integer(row, "bytes");
    }
    return true;
}

// The bulky rows go first, so that little is left to cascade.
static bool delete_account(struct step *step, int64_t id, struct error *err)
{
    const struct query *const queries[] = {
        SQL("DELETE FROM members WHERE user_id = ?1 AND event_id ="
            " (SELECT event_id FROM members WHERE user_id = ?1) RETURNING " INDEXED_ROW,
            INTEGER(id)),
        SQL("DELETE FROM users WHERE id = ? RETURNING " INDEXED_ROW, INTEGER(id)),
    };
    // Only a candidate has editing, and they are in one event.
    int64_t entrant_id = 0;
    bool ok =
        query_integer(step->db,
                      SQL("SELECT entrant_id FROM members WHERE user_id = ? LIMIT 1", INTEGER(id)),
                      &entrant_id, err) &&
        delete_editing(step, entrant_id, err) && delete_shares(step, id, INT64_MAX, err) &&
        erase_submissions(step, id, err);
    for (size_t i = 0; ok && i < ARRAY_COUNT(queries); i++) {
        ok = delete_rows(step, queries[i], err);
    }
    return ok;
}

static bool delete_entrant(struct step *step, int64_t id, struct error *err)
{
    return delete_editing(step, id, err) &&
           delete_rows(step,
                       SQL("DELETE FROM submissions WHERE id = (SELECT id FROM submissions"
                           " WHERE entrant_id = ? ORDER BY purpose DESC)"
                           " RETURNING stored_bytes + " INDEXED_ROW,
                           INTEGER(id)),
                       err) &&
           delete_rows(step,
                       SQL("DELETE FROM entrants WHERE id = ? RETURNING " INDEXED_ROW, INTEGER(id)),
                       err);
}

// A candidate's entrant goes with their row of `members`, after which nothing else would name them.
static bool delete_candidate(struct step *step, int64_t user_id, struct error *err)
{
    return delete_account(step, user_id, err) &&
           (step->left_bytes > 0 ||
            query_run(step->db,
                      SQL("INSERT OR IGNORE INTO erasures SELECT 'account', id, 0 FROM users"
                          " WHERE id = ?",
                          INTEGER(user_id)),
                      err));
}

static bool delete_event(struct step *step, int64_t id, struct error *err)
{
    while (step->left_bytes > 0) {
        AUTO_JSON cJSON *entrant = NULL;
        if (!query_row(step->db,
                       SQL("SELECT id, user_id FROM entrants"
                           " LEFT JOIN candidates ON entrant_id = id WHERE event_id = ? LIMIT 1",
                           INTEGER(id)),
                       &entrant, err)) {
            return false;
        }
        if (!entrant) {
            break;
        }
        int64_t candidate_id = json_integer(entrant, "user_id");
        if ((candidate_id && !delete_candidate(step, candidate_id, err)) ||
            !delete_entrant(step, json_integer(entrant, "id"), err)) {
            return false;
        }
    }
    return delete_rows(step,
                       SQL("DELETE FROM messages WHERE id = (SELECT id FROM messages"
                           " WHERE event_id = ?) RETURNING " INDEXED_ROW,
                           INTEGER(id)),
                       err) &&
           delete_rows(
               step, SQL("DELETE FROM events WHERE id = ? RETURNING " PLAIN_ROW, INTEGER(id)), err);
}

// Walks down from the bound a row at a time, since those that stay may be many.
static bool delete_submissions(struct step *step, struct erasure *erasure, struct error *err)
{
    bool unranked = strcmp(erasure->kind, part_names[PART_UNRANKED]) == 0;
    while (step->left_bytes > 0) {
        int64_t id = 0;
        if (!query_integer(step->db,
                           SQL("SELECT max(id) FROM submissions WHERE user_id = ? AND id <= ?",
                               INTEGER(erasure->subject_id), INTEGER(erasure->bound)),
                           &id, err) ||
            !delete_rows(
                step,
                SQL("DELETE FROM submissions WHERE id = ?1"
                    " AND (EXISTS (SELECT 1 FROM prunable WHERE prunable.id = ?1) OR ?2"
                    "  AND verdict IS NOT NULL AND entrant_id IS NULL AND board_id IS NULL)"
                    " RETURNING stored_bytes + " INDEXED_ROW,
                    INTEGER(id), INTEGER(unranked)),
                err)) {
            return false;
        }
        if (!id) {
            break;
        }
        erasure->bound = id - 1;
        step->left_bytes -= SKIPPED_ROW_BYTES;
    }
    return true;
}

static bool delete_some(struct step *step, struct erasure *erasure, struct error *err)
{
    if (strcmp(erasure->kind, "account") == 0) {
        return delete_account(step, erasure->subject_id, err);
    }
    if (strcmp(erasure->kind, "event") == 0) {
        return delete_event(step, erasure->subject_id, err);
    }
    if (strcmp(erasure->kind, part_names[PART_SHARES]) == 0) {
        return delete_shares(step, erasure->subject_id, erasure->bound, err);
    }
    return delete_submissions(step, erasure, err);
}

// Takes a step, and keeps a row of `erasures` for as long as more are needed. Commits.
static bool advance(struct txn *txn, struct erasure erasure, struct error *err)
{
    struct db *db = txn->db;
    struct step step = {db, STEP_BYTES};
    if (!delete_some(&step, &erasure, err)) {
        return false;
    }
    const struct query *forget = SQL("DELETE FROM erasures WHERE kind = ? AND subject_id = ?",
                                     TEXT(erasure.kind), INTEGER(erasure.subject_id));
    // Replacing moves it to the end, so that several take turns.
    const struct query *keep = SQL("REPLACE INTO erasures VALUES (?, ?, ?)", TEXT(erasure.kind),
                                   INTEGER(erasure.subject_id), INTEGER(erasure.bound));
    db->erasures_done &= step.left_bytes > 0;
    db->scrub_owed = true;
    return query_run(db, step.left_bytes > 0 ? forget : keep, err) && txn_commit(txn, err);
}

static bool begin(struct db *db, struct txn *txn, struct error *err)
{
    reserve_release(db);
    return txn_begin(db, txn, err);
}

// The deletion stands whatever becomes of this. A scrub that fails is still owed.
static bool try_scrub(struct db *db)
{
    db->scrub_owed = true;
    bool scrubbed = wal_scrub(db, &(struct error){0});
    (void)scrubbed;
    return true;
}

static bool erase(struct db *db, const struct query *const *first, struct erasure erasure,
                  struct error *err)
{
    AUTO_ROLLBACK struct txn txn = {0};
    bool ok = begin(db, &txn, err);
    for (; ok && *first; first++) {
        ok = query_run(db, *first, err);
    }
    return ok && advance(&txn, erasure, err) && try_scrub(db);
}

// The entrants of user ?1 that have no other member left.
#define LEFT_EMPTY                                                                                 \
    " (SELECT entrant_id FROM members AS own WHERE user_id = ?1 AND NOT EXISTS (SELECT 1 FROM "    \
    "members JOIN users ON users.id = user_id WHERE entrant_id = own.entrant_id AND user_id <> "   \
    "?1 AND role <> 'deleted')) "

bool erase_account(struct db *db, int64_t user_id, int64_t now_ms, struct error *err)
{
    const struct query *const hide[] = {
        SQL("UPDATE entrants SET name = 'Deleted account ' || id WHERE id IN" LEFT_EMPTY
            "OR id IN (SELECT entrant_id FROM members WHERE user_id = ?1)"
            " AND name = (SELECT name FROM users WHERE id = ?1)",
            INTEGER(user_id)),
        SQL("UPDATE entrants SET disqualified = 1"
            " WHERE id = (SELECT entrant_id FROM candidates WHERE user_id = ?)",
            INTEGER(user_id)),
        SQL("DELETE FROM messages WHERE NOT public AND entrant_id IN" LEFT_EMPTY, INTEGER(user_id)),
        SQL("INSERT INTO audit (event_id, at_ms, actor, action, path) SELECT event_id, ?2,"
            " 'the site', 'erased a deleted account, and kept its results',"
            " '/api/v1/entrants/' || entrant_id FROM members JOIN events ON id = event_id"
            " WHERE user_id = ?1 AND kind = 'contest'",
            INTEGER(user_id), INTEGER(now_ms)),
        SQL("UPDATE users SET role = 'deleted', disabled = 1, password_hash = '',"
            " name = '(deleted ' || id || ')' WHERE id = ?",
            INTEGER(user_id)),
        SQL("DELETE FROM bests WHERE user_id = ?", INTEGER(user_id)),
        SQL("DELETE FROM queue WHERE user_id = ?", INTEGER(user_id)),
        SQL("DELETE FROM event_staff WHERE user_id = ?", INTEGER(user_id)),
        SQL("DELETE FROM candidates WHERE user_id = ?", INTEGER(user_id)),
        SQL("UPDATE entrants SET team_code = NULL WHERE id IN" LEFT_EMPTY, INTEGER(user_id)),
        NULL};
    return erase(db, hide, (struct erasure){"account", user_id, 0}, err);
}

bool erase_event(struct db *db, int64_t event_id, struct error *err)
{
    const struct query *const hide[] = {
        SQL("UPDATE events SET kind = 'deleted', owner_id = NULL WHERE id = ?", INTEGER(event_id)),
        SQL("DELETE FROM event_problems WHERE event_id = ?", INTEGER(event_id)),
        SQL("DELETE FROM event_staff WHERE event_id = ?", INTEGER(event_id)),
        SQL("DELETE FROM tokens WHERE user_id IN (SELECT user_id FROM sittings WHERE event_id = ?)",
            INTEGER(event_id)),
        NULL};
    return erase(db, hide, (struct erasure){"event", event_id, 0}, err);
}

bool erase_account_part(struct db *db, int64_t user_id, enum account_part part, int64_t now_ms,
                        struct error *err)
{
    struct erasure erasure = {part_names[part], user_id, part == PART_SHARES ? now_ms : INT64_MAX};
    return erase(db, (const struct query *const[]){NULL}, erasure, err);
}

bool erase_submission(struct db *db, int64_t id, struct error *err)
{
    // Disqualifying it first is what chooses its author's best again.
    const struct query *unrank =
        SQL("UPDATE submissions SET disqualified_reason = '' WHERE id = ?", INTEGER(id));
    AUTO_ROLLBACK struct txn txn = {0};
    return begin(db, &txn, err) && query_run(db, unrank, err) &&
           query_run(db, SQL("DELETE FROM submissions WHERE id = ?", INTEGER(id)), err) &&
           txn_commit(&txn, err) && try_scrub(db);
}

bool erasure_is_pending(const struct db *db)
{
    return !db->erasures_done && !wal_is_long(db);
}

bool erasure_is_unfinished(struct db *db, int64_t user_id, bool *unfinished, struct error *err)
{
    return query_exists(
        db,
        SQL("SELECT 1 FROM erasures WHERE NOT ?1 OR subject_id = ?1 AND kind <> 'event' LIMIT 1",
            INTEGER(user_id)),
        unfinished, err);
}

bool erasure_step(struct db *db, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    if (!query_row(db, SQL("SELECT * FROM erasures ORDER BY rowid LIMIT 1"), &row, err)) {
        return false;
    }
    db->erasures_done = !row;
    struct erasure erasure = {json_string_or(row, "kind", ""), json_integer(row, "subject_id"),
                              json_integer(row, "bound")};
    AUTO_ROLLBACK struct txn txn = {0};
    return !row || (begin(db, &txn, err) && advance(&txn, erasure, err));
}

bool prune_step(struct db *db, int64_t before_ms, bool *finished, struct error *err)
{
    bool any = false;
    if (!query_exists(
            db, SQL("SELECT 1 FROM prunable WHERE finished_ms < ? LIMIT 1", INTEGER(before_ms)),
            &any, err)) {
        return false;
    }
    // What a reader holds up is left for the next time.
    *finished = !any || wal_is_long(db);
    struct step step = {db, STEP_BYTES};
    AUTO_ROLLBACK struct txn txn = {0};
    return *finished ||
           (begin(db, &txn, err) &&
            delete_rows(&step,
                        SQL("DELETE FROM submissions WHERE id = (SELECT id FROM prunable"
                            " WHERE finished_ms < ?) RETURNING stored_bytes + " INDEXED_ROW,
                            INTEGER(before_ms)),
                        err) &&
            txn_commit(&txn, err));
}
