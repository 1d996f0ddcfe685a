#include "db/examinations.h"

#include "db/query.h"

#define ALLOWED                                                                                    \
    "SELECT submissions.id FROM submissions LEFT JOIN entrants ON entrants.id = entrant_id"        \
    " LEFT JOIN events ON events.id = event_id WHERE submissions.id = ?1"                          \
    " AND (purpose IN ('practice', 'trial') OR purpose = 'entry' AND causes)"

bool examination_is_allowed(struct db *db, int64_t submission_id, bool *allowed, struct error *err)
{
    return query_exists(db, SQL(ALLOWED, INTEGER(submission_id)), allowed, err);
}

bool examination_store(struct db *db, int64_t submission_id, int64_t seed, const char *members,
                       struct error *err)
{
    return query_run(db,
                     SQL("UPDATE submission_texts SET result = json_patch(result, ?2)"
                         " WHERE submission_id = (" ALLOWED ") AND result ->> 'seed' = ?3",
                         INTEGER(submission_id), TEXT(members), INTEGER(seed)),
                     err);
}
