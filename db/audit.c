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

// A path is /api/v1/, perhaps admin/ or organiser/, then a collection and which of it is meant.
// clang-format off
#define FILTERED                                                                                   \
    "WITH trimmed AS (SELECT *, substr(path, CASE WHEN path GLOB '/api/v1/admin/*' THEN 15"        \
    "  WHEN path GLOB '/api/v1/organiser/*' THEN 19 ELSE 9 END) || '//' AS rest"                   \
    "  FROM audit WHERE ?1 IN (0, event_id)"                                                       \
    "  AND NOT (?3 AND (action GLOB 'viewed *' OR action GLOB 'compared *'"                        \
    "                   OR action GLOB 'exported *'))),"                                           \
    " halved AS (SELECT *, substr(rest, 1, instr(rest, '/') - 1) AS collection,"                   \
    "  substr(rest, instr(rest, '/') + 1) AS tail FROM trimmed),"                                  \
    " parsed AS (SELECT *, iif(collection = 'candidate', substr(actor, length('Candidate ') + 1)," \
    "  substr(tail, 1, instr(tail, '/') - 1)) AS item FROM halved),"                               \
    " named AS (SELECT id, at_ms, actor, action, path, detail,"                                    \
    "  (SELECT title FROM events WHERE id = event_id AND kind <> 'deleted') AS event, CASE"        \
    "  WHEN collection IN ('candidates', 'candidate') THEN coalesce((SELECT name FROM sittings"    \
    "   WHERE entrant_id = item + 0 AND NOT ?4), 'Candidate ' || item)"                            \
    "  WHEN collection = 'entrants' THEN coalesce((SELECT name FROM entrants"                      \
    "   WHERE id = item + 0), 'Entrant ' || item)"                                                 \
    "  WHEN collection IN ('submissions', 'entries') THEN 'Submission ' || item || coalesce(' by '"\
    "   || (SELECT coalesce(iif(?4, NULL, entrants.name), users.name) FROM submissions AS sent"    \
    "   JOIN users ON users.id = user_id LEFT JOIN entrants ON entrants.id = entrant_id"           \
    "   WHERE sent.id = item + 0), '')"                                                            \
    "  WHEN collection = 'questions' THEN 'Question ' || item || coalesce(' by ' || (SELECT name"  \
    "   FROM messages JOIN entrants ON entrants.id = entrant_id WHERE messages.id = item + 0), '')"\
    "  WHEN collection = 'announcements' THEN 'Announcement ' || item"                             \
    "  WHEN collection = 'problems' THEN coalesce((SELECT title FROM problems"                     \
    "   WHERE slug = item), item)"                                                                 \
    "  WHEN collection = 'users' THEN item"                                                        \
    "  WHEN event_id THEN coalesce((SELECT title FROM events WHERE id = event_id"                  \
    "   AND kind <> 'deleted'), iif(collection = 'contests', 'Contest ', 'Screen ') || event_id)"  \
    "  END AS subject FROM parsed),"                                                               \
    " found AS (SELECT * FROM named WHERE ?2 IS NULL OR instr(lower(actor || ' ' || action || ' '" \
    "  || coalesce(subject, '') || ' ' || coalesce(event, '')), lower(?2))) "
// clang-format on
#define FILTER_VALUES                                                                              \
    INTEGER(filter->event_id), TEXT(filter->search), INTEGER(filter->only_changes),                \
        INTEGER(filter->blind)

bool audit_list(struct db *db, const struct audit_filter *filter, cJSON *into, struct error *err)
{
    const struct query *total = SQL(FILTERED "SELECT count(*) AS total FROM found", FILTER_VALUES);
    const struct query *entries =
        SQL(FILTERED "SELECT * FROM found ORDER BY id DESC LIMIT ?5 OFFSET ?6", FILTER_VALUES,
            INTEGER(filter->page.limit), INTEGER(filter->page.offset));
    return query_members(db, total, into, err) && query_list(db, entries, into, "entries", err);
}
