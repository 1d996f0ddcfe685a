#include "db/candidates.h"

#include "db/erasure.h"
#include "db/long_writes.h"
#include "db/query.h"

#define IS_RUNNING " finished_ms IS NULL AND started_ms > 0 "

static bool issue_link(struct db *db, int64_t id, const char *hash, int64_t now_ms,
                       struct error *err)
{
    return query_run(
        db,
        SQL("INSERT INTO tokens (user_id, hash, kind, label, created_ms)"
            " VALUES ((SELECT user_id FROM candidates WHERE entrant_id = ?), ?, 'api', '', ?)",
            INTEGER(id), TEXT(hash), INTEGER(now_ms)),
        err);
}

bool candidate_insert(struct db *db, struct intake *intake, const struct new_candidate *candidate,
                      int64_t *id, struct error *err)
{
    if (!entrant_insert(db, intake, candidate->name, NULL, id, err) ||
        !query_run(db,
                   SQL("INSERT INTO users (name, password_hash, role, created_ms)"
                       " VALUES ('Candidate ' || ?, '', 'candidate', ?)",
                       INTEGER(*id), INTEGER(candidate->created_ms)),
                   err)) {
        return false;
    }
    int64_t user_id = sqlite3_last_insert_rowid(db->connection);
    return entrant_add_member(db, intake, *id, user_id, err) &&
           query_run(db,
                     SQL("INSERT INTO candidates (entrant_id, user_id, email, preview, created_ms,"
                         " expires_ms) VALUES (?, ?, ?, ?, ?, ?)",
                         INTEGER(*id), INTEGER(user_id), TEXT(candidate->email),
                         INTEGER(candidate->preview), INTEGER(candidate->created_ms),
                         INTEGER(candidate->expires_ms)),
                     err) &&
           issue_link(db, *id, candidate->link_hash, candidate->created_ms, err);
}

bool candidate_set_link(struct db *db, int64_t id, const char *hash, int64_t now_ms,
                        struct error *err)
{
    const struct query *revoke = SQL("DELETE FROM tokens WHERE user_id ="
                                     " (SELECT user_id FROM candidates WHERE entrant_id = ?)",
                                     INTEGER(id));
    const struct query *renew =
        SQL("UPDATE candidates SET expires_ms = ?1 + 86400000 * (SELECT link_days FROM entrants"
            " JOIN events ON events.id = event_id WHERE entrants.id = ?2) WHERE entrant_id = ?2",
            INTEGER(now_ms), INTEGER(id));
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && query_run(db, revoke, err) &&
           (!hash || (issue_link(db, id, hash, now_ms, err) && query_run(db, renew, err))) &&
           txn_commit(&txn, err);
}

bool sitting_save_clock(struct db *db, const struct sitting *sitting, int64_t now_ms,
                        struct error *err)
{
    const struct query *extra = SQL("UPDATE entrants SET extra_ms = ? WHERE id = ?",
                                    INTEGER(sitting->extra_ms), INTEGER(sitting->id));
    const struct query *rest =
        SQL("UPDATE candidates SET expires_ms = ?, paused_ms = ?, finished_ms = nullif(?, 0)"
            " WHERE entrant_id = ?",
            INTEGER(sitting->expires_ms), INTEGER(sitting->paused_ms),
            INTEGER(sitting->finished_ms), INTEGER(sitting->id));
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && query_run(db, extra, err) && query_run(db, rest, err) &&
           sittings_set_accounted(db, now_ms, err) && txn_commit(&txn, err);
}

bool candidate_correct(struct db *db, int64_t id, const char *name, const char *email,
                       struct error *err)
{
    return query_run(db,
                     SQL("UPDATE entrants SET name = coalesce(?, name) WHERE id = ?", TEXT(name),
                         INTEGER(id)),
                     err) &&
           query_run(db,
                     SQL("UPDATE candidates SET email = nullif(coalesce(?, email), '')"
                         " WHERE entrant_id = ?",
                         TEXT(email), INTEGER(id)),
                     err);
}

bool candidate_decide(struct db *db, int64_t id, const char *decision, const char *author,
                      int64_t now_ms, struct error *err)
{
    return query_run(
        db,
        SQL("UPDATE candidates SET decision = ?1, decided_by = iif(?1 ISNULL, NULL, ?2),"
            " decided_ms = iif(?1 ISNULL, NULL, ?3) WHERE entrant_id = ?4",
            TEXT(decision), TEXT(author), INTEGER(now_ms), INTEGER(id)),
        err);
}

bool candidates_list_names(struct db *db, int64_t screen_id, cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL("SELECT name, email FROM sittings WHERE event_id = ? AND NOT preview",
                          INTEGER(screen_id)),
                      into, "candidates", err);
}

bool candidate_of_submission(struct db *db, int64_t submission_id, cJSON **candidate,
                             struct error *err)
{
    return query_row(
        db,
        SQL("SELECT name, email, event_id FROM sittings WHERE NOT preview AND user_id ="
            " (SELECT user_id FROM submissions WHERE id = ?)",
            INTEGER(submission_id)),
        candidate, err);
}

bool candidate_erase(struct db *db, const struct sitting *sitting, struct error *err)
{
    return erase_account(db, sitting->user_id, 0, err);
}

bool candidate_read(struct db *db, int64_t id, bool blind, cJSON *into, struct error *err)
{
    return query_members(
        db,
        SQL("SELECT entrant_id AS id, event_id AS screen, iif(?2, 'Candidate ' || ?1, name) AS "
            "name,"
            " iif(?2, NULL, email) AS email, preview AS \"preview:bool\", created_ms, expires_ms,"
            " opened_ms, started_ms, ends_ms, finished_ms, extra_ms, credited_ms, erase_ms, pastes,"
            " paused_ms, coalesce(decision, 'undecided') AS decision, decided_by, decided_ms,"
            " (SELECT max(synced_ms) FROM drafts WHERE entrant_id = ?1) AS synced_ms,"
            " (SELECT count(*) FROM notes WHERE entrant_id = ?1) AS notes"
            " FROM sittings WHERE entrant_id = ?1",
            INTEGER(id), INTEGER(blind)),
        into, err);
}

bool sitting_read(struct db *db, int64_t id, cJSON *into, struct error *err)
{
    return query_members(
        db,
        SQL("SELECT name, title, description, device, device <> 'emulator' AS \"timed:bool\","
            " preview AS \"preview:bool\", expires_ms, extra_ms, credited_ms, started_ms,"
            " coalesce(sittings.duration_ms, events.duration_ms) AS duration_ms, sittings.ends_ms,"
            " finished_ms, speed_percent, retention_days, warm_up, languages AS \"languages:json\","
            " coalesce(scoring, 'first_failure') AS scoring,"
            " (SELECT count(*) FROM event_problems WHERE event_id = id) AS problem_count"
            " FROM sittings JOIN events ON id = event_id WHERE entrant_id = ?",
            INTEGER(id)),
        into, err);
}

static bool read_sitting(struct db *db, const struct query *query, struct sitting *sitting,
                         struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(db, query, &row, err);
    *sitting = (struct sitting){.id = json_integer(row, "entrant_id"),
                                .user_id = json_integer(row, "user_id"),
                                .event_id = json_integer(row, "event_id"),
                                .revoked = json_integer(row, "revoked"),
                                .preview = json_integer(row, "preview"),
                                .ran_out = json_integer(row, "ran_out"),
                                .paused_ms = json_integer(row, "paused_ms"),
                                .expires_ms = json_integer(row, "expires_ms"),
                                .extra_ms = json_integer(row, "extra_ms"),
                                .opened_ms = json_integer(row, "opened_ms"),
                                .started_ms = json_integer(row, "started_ms"),
                                .ends_ms = json_integer(row, "ends_ms"),
                                .finished_ms = json_integer(row, "finished_ms")};
    return ok;
}

bool sitting_find(struct db *db, int64_t id, int64_t user_id, struct sitting *sitting,
                  struct error *err)
{
    return read_sitting(db,
                        SQL("SELECT * FROM sittings WHERE entrant_id = ? OR user_id = ?",
                            INTEGER(id), INTEGER(user_id)),
                        sitting, err);
}

bool sitting_has_problem(struct db *db, int64_t user_id, const char *slug, bool *has,
                         struct error *err)
{
    return query_exists(
        db,
        SQL("SELECT 1 FROM members JOIN events ON id = event_id WHERE user_id = ?1"
            " AND (warm_up = ?2 OR id IN (SELECT event_id FROM event_problems WHERE problem = ?2))",
            INTEGER(user_id), TEXT(slug)),
        has, err);
}

bool sitting_find_overdue(struct db *db, int64_t now_ms, struct sitting *sitting, struct error *err)
{
    return read_sitting(
        db,
        SQL("SELECT * FROM sittings WHERE" IS_RUNNING "AND ends_ms <= ? LIMIT 1", INTEGER(now_ms)),
        sitting, err);
}

bool sitting_find_stale(struct db *db, int64_t now_ms, struct sitting *sitting, struct error *err)
{
    return read_sitting(
        db,
        SQL("SELECT * FROM sittings WHERE erase_ms <= ? AND NOT preview LIMIT 1", INTEGER(now_ms)),
        sitting, err);
}

bool sitting_open(struct db *db, int64_t id, int64_t now_ms, struct error *err)
{
    return query_run(
        db,
        SQL("UPDATE candidates SET opened_ms = ? WHERE entrant_id = ? AND opened_ms IS NULL",
            INTEGER(now_ms), INTEGER(id)),
        err);
}

bool sitting_start(struct db *db, int64_t id, int64_t now_ms, struct error *err)
{
    const struct query *start =
        SQL("UPDATE candidates SET started_ms = ?1, duration_ms = (SELECT duration_ms"
            "  FROM entrants JOIN events ON events.id = event_id WHERE entrants.id = ?2)"
            " WHERE entrant_id = ?2 AND started_ms IS NULL",
            INTEGER(now_ms), INTEGER(id));
    const struct query *calibrate =
        SQL("UPDATE events SET calibrated_id = (SELECT coalesce(max(id), 0) FROM submissions)"
            " WHERE calibrated_id IS NULL"
            " AND id = (SELECT event_id FROM sittings WHERE entrant_id = ? AND NOT preview)",
            INTEGER(id));
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && query_run(db, start, err) && query_run(db, calibrate, err) &&
           txn_commit(&txn, err);
}

bool sitting_finish(struct db *db, const struct sitting *sitting, int64_t now_ms, struct error *err)
{
    bool ran_out = now_ms >= sitting->ends_ms;
    int64_t finished_ms = ran_out ? sitting->ends_ms : now_ms;
    const struct query *finish =
        SQL("UPDATE candidates SET finished_ms = ?, ran_out = ? WHERE entrant_id = ?",
            INTEGER(finished_ms), INTEGER(ran_out), INTEGER(sitting->id));
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && query_run(db, finish, err) &&
           drafts_submit(db, sitting->user_id, finished_ms, err) && txn_commit(&txn, err);
}

bool sittings_credit(struct db *db, int64_t from_ms, int64_t to_ms, const char *devices,
                     struct error *err)
{
    return query_run(db,
                     SQL("UPDATE candidates"
                         " SET credited_ms = credited_ms + max(0, ?2 - max(?1, started_ms))"
                         " WHERE entrant_id IN (SELECT entrant_id FROM sittings"
                         "  WHERE" IS_RUNNING "AND ends_ms > ?1"
                         "  AND (SELECT device FROM events WHERE id = event_id)"
                         "   NOT IN (SELECT atom FROM json_each(?3)))",
                         INTEGER(from_ms), INTEGER(to_ms), TEXT(devices)),
                     err);
}

bool sittings_set_accounted(struct db *db, int64_t ms, struct error *err)
{
    return query_run(db,
                     SQL("REPLACE INTO settings SELECT 'accounted_ms', ?"
                         " WHERE EXISTS (SELECT 1 FROM candidates WHERE" IS_RUNNING ")",
                         INTEGER(ms)),
                     err);
}

bool sittings_get_accounted(struct db *db, int64_t *ms, struct error *err)
{
    return query_integer(
        db, SQL("SELECT CAST(value AS INTEGER) FROM settings WHERE name = 'accounted_ms'"), ms,
        err);
}

bool note_insert(struct db *db, int64_t id, const char *author, const char *text, int64_t now_ms,
                 cJSON *into, struct error *err)
{
    return query_members(db,
                         SQL("INSERT INTO notes SELECT NULL, ?1, ?2, ?3, ?4"
                             " WHERE (SELECT count(*) FROM notes WHERE entrant_id = ?1) < ?5"
                             " RETURNING id, author, created_ms, text",
                             INTEGER(id), TEXT(author), INTEGER(now_ms), TEXT(text),
                             INTEGER(NOTES_MAX_EACH)),
                         into, err) &&
           (query_changed(db) ||
            error_set(err, ERROR_TOO_MANY, "the limit is %d notes", NOTES_MAX_EACH));
}

bool notes_list(struct db *db, int64_t id, cJSON *into, struct error *err)
{
    return query_list(
        db,
        SQL("SELECT id, author, created_ms, text FROM notes WHERE entrant_id = ? ORDER BY id",
            INTEGER(id)),
        into, "notes", err);
}
