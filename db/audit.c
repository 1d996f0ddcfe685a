#include "db/audit.h"

#include "db/query.h"

bool audit_record(struct db *db, const struct audit_entry *entry, struct error *err)
{
    return query_run(db,
                     SQL("INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                         INTEGER(entry->event_id), INTEGER(entry->at_ms), TEXT(entry->actor),
                         TEXT(entry->action), TEXT(entry->path), TEXT(entry->detail)),
                     err);
}

bool audit_list(struct db *db, int64_t event_id, struct page page, cJSON *into, struct error *err)
{
    const struct query *total =
        SQL("SELECT count(*) AS total FROM audit WHERE ? IN (0, event_id)", INTEGER(event_id));
    const struct query *entries = SQL("SELECT id, at_ms, actor, action, path, detail FROM audit"
                                      " WHERE ? IN (0, event_id) ORDER BY id DESC LIMIT ? OFFSET ?",
                                      INTEGER(event_id), INTEGER(page.limit), INTEGER(page.offset));
    return query_members(db, total, into, err) && query_list(db, entries, into, "entries", err);
}
