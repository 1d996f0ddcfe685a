#include "db/starters.h"

#include "db/query.h"

bool starter_save(struct db *db, struct starter_key key, const char *source, struct error *err)
{
    return query_run(db,
                     SQL("REPLACE INTO starters VALUES (?, ?, ?, ?)", INTEGER(key.entrant_id),
                         TEXT(key.problem), TEXT(language_names[key.language]), TEXT(source)),
                     err);
}

bool starter_find(struct db *db, struct starter_key key, cJSON **found, struct error *err)
{
    return query_row(
        db,
        SQL("SELECT source FROM starters WHERE entrant_id = ? AND problem = ? AND language = ?",
            INTEGER(key.entrant_id), TEXT(key.problem), TEXT(language_names[key.language])),
        found, err);
}

bool starters_list_unwritten(struct db *db, cJSON *into, struct error *err)
{
    return query_list(
        db, SQL("SELECT DISTINCT problem AS \":text\" FROM starters WHERE source IS NULL"), into,
        "problems", err);
}

bool starters_write_in(struct db *db, const char *problem, const char *source, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE starters SET source = ? WHERE problem = ? AND source IS NULL",
                         TEXT(source), TEXT(problem)),
                     err);
}

bool submission_entrant(struct db *db, int64_t submission_id, int64_t *entrant_id,
                        struct error *err)
{
    return query_integer(
        db, SQL("SELECT entrant_id FROM submissions WHERE id = ?", INTEGER(submission_id)),
        entrant_id, err);
}
