#include "db/notices.h"

#include "db/query.h"

bool notice_add_reminder(struct db *db, int64_t candidate_id, int64_t due_ms, struct error *err)
{
    return query_run(db,
                     SQL("INSERT OR REPLACE INTO notices VALUES (?, 'reminder', ?)",
                         INTEGER(candidate_id), INTEGER(due_ms)),
                     err);
}

bool notice_take_due(struct db *db, int64_t now_ms, cJSON **notice, struct error *err)
{
    return query_row(db,
                     SQL("SELECT * FROM notices WHERE due_ms <= ? ORDER BY due_ms LIMIT 1",
                         INTEGER(now_ms)),
                     notice, err) &&
           (!*notice || query_run(db,
                                  SQL("DELETE FROM notices WHERE entrant_id = ? AND kind = ?",
                                      INTEGER(json_integer(*notice, "entrant_id")),
                                      TEXT(json_string_or(*notice, "kind", ""))),
                                  err));
}

bool notice_read_candidate(struct db *db, int64_t candidate_id, cJSON **candidate,
                           struct error *err)
{
    return query_row(db,
                     SQL("SELECT user_id AS id, name, email, expires_ms, title,"
                         " started_ms IS NULL AND NOT revoked AS may_start,"
                         " (events.duration_ms + extra_ms) / 60000 AS minutes"
                         " FROM sittings JOIN events ON events.id = event_id WHERE entrant_id = ?",
                         INTEGER(candidate_id)),
                     candidate, err);
}

bool notice_list_staff(struct db *db, int64_t candidate_id, cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL("SELECT id, email FROM users JOIN contacts ON user_id = id"
                          " WHERE id IN (SELECT user_id FROM staff"
                          "  WHERE event_id = (SELECT event_id FROM entrants WHERE id = ?))"
                          " AND confirmed AND email IS NOT NULL AND NOT disabled"
                          " AND role IN ('reviewer', 'organiser', 'admin')",
                          INTEGER(candidate_id)),
                      into, "staff", err);
}
