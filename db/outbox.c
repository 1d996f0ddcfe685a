#include "db/outbox.h"

#include "db/query.h"

bool outbox_add(struct db *db, const struct mail *mail, const char *message_id, int64_t now_ms,
                struct error *err)
{
    // The ids bound the count, and take no time to compare.
    return query_run(db,
                     SQL("INSERT INTO outbox (message_id, user_id, recipient, subject, text,"
                         " link_hash, created_ms, due_ms) SELECT ?1, nullif(?2, 0), ?3, ?4, ?5, "
                         "?6, ?7, ?7"
                         " WHERE CASE WHEN coalesce((SELECT max(id) FROM outbox)"
                         "  - (SELECT min(id) FROM outbox), 0) < ?8 - 1 THEN 1"
                         " ELSE (SELECT count(*) FROM outbox WHERE state = 'waiting') < ?8 END",
                         TEXT(message_id), INTEGER(mail->user_id), TEXT(mail->recipient),
                         TEXT(mail->subject), TEXT(mail->text), TEXT(mail->link_hash),
                         INTEGER(now_ms), INTEGER(OUTBOX_MAX_WAITING)),
                     err) &&
           (query_changed(db) ||
            error_set(err, ERROR_TOO_MANY, "%d mails are waiting already: tell an admin",
                      OUTBOX_MAX_WAITING));
}

bool outbox_find_due(struct db *db, int64_t now_ms, cJSON **row, struct error *err)
{
    return query_row(
        db,
        SQL("SELECT *, link_hash IS NOT NULL"
            " AND NOT EXISTS (SELECT 1 FROM links WHERE hash = link_hash AND expires_ms > ?1)"
            " AND NOT EXISTS (SELECT 1 FROM tokens WHERE hash = link_hash) AS link_ended"
            " FROM outbox WHERE state = 'waiting' AND due_ms <= ?1 ORDER BY due_ms, id LIMIT 1",
            INTEGER(now_ms)),
        row, err);
}

bool outbox_record(struct db *db, int64_t id, struct mail_outcome outcome, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE outbox SET state = ?1, failure = ?2, due_ms = ?3,"
                         " attempts = attempts + (?1 <> 'cancelled'),"
                         " text = iif(?1 = 'waiting', text, NULL) WHERE id = ?4"
                         " AND (state = 'waiting' OR ?1 = 'sent')",
                         TEXT(outcome.state), TEXT(outcome.failure), INTEGER(outcome.due_ms),
                         INTEGER(id)),
                     err);
}

bool outbox_hurry(struct db *db, int64_t now_ms, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE outbox SET due_ms = ?1 WHERE state = 'waiting' AND due_ms > ?1",
                         INTEGER(now_ms)),
                     err);
}

bool outbox_prune(struct db *db, int64_t before_ms, struct error *err)
{
    return query_run(db,
                     SQL("DELETE FROM outbox WHERE id IN"
                         " (SELECT id FROM outbox WHERE created_ms < ? LIMIT 100)",
                         INTEGER(before_ms)),
                     err);
}

bool outbox_list(struct db *db, struct page page, cJSON *into, struct error *err)
{
    return query_members(db,
                         SQL("SELECT count(*) AS total,"
                             " count(*) FILTER (WHERE state = 'waiting') AS waiting FROM outbox"),
                         into, err) &&
           query_list(db,
                      SQL("SELECT id, recipient, subject, created_ms, state, attempts, failure,"
                          " iif(state = 'waiting', due_ms, NULL) AS due_ms"
                          " FROM outbox ORDER BY id DESC LIMIT ? OFFSET ?",
                          INTEGER(page.limit), INTEGER(page.offset)),
                      into, "mails", err);
}
