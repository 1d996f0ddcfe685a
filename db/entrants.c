#include "db/entrants.h"

#include "db/query.h"

#define ENTRANTS                                                                                   \
    "SELECT entrants.id, name, extra_ms, ends_ms + extra_ms AS ends_ms, team_code,"                \
    " disqualified AS \"disqualified:bool\","                                                      \
    " (SELECT json_group_array(users.name) FROM members JOIN users ON users.id = user_id"          \
    "  WHERE entrant_id = entrants.id) AS \"members:json\""                                        \
    " FROM entrants JOIN events ON events.id = event_id "

bool entrant_insert(struct db *db, int64_t event_id, const char *name, const char *team_code,
                    int64_t *id, struct error *err)
{
    return query_integer(db,
                         SQL("INSERT INTO entrants (event_id, name, team_code) SELECT ?1, ?2, ?3"
                             " WHERE (SELECT count(*) FROM entrants WHERE event_id = ?1) < ?4"
                             " RETURNING id",
                             INTEGER(event_id), TEXT(name), TEXT(team_code),
                             INTEGER(EVENT_MAX_ENTRANTS)),
                         id, err) &&
           (*id ||
            error_set(err, ERROR_CONFLICT, "it is full, with %d entrants", EVENT_MAX_ENTRANTS));
}

bool entrant_add_member(struct db *db, int64_t id, int64_t user_id, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    if (!query_row(
            db,
            SQL("SELECT event_id, team_size,"
                " (SELECT count(*) FROM members WHERE entrant_id = ?1) >= team_size AS filled,"
                " event_id IN (SELECT event_id FROM members WHERE user_id = ?2) AS entered"
                " FROM entrants JOIN events ON events.id = event_id WHERE entrants.id = ?1",
                INTEGER(id), INTEGER(user_id)),
            &row, err)) {
        return false;
    }
    if (json_integer(row, "entered")) {
        return error_set(err, ERROR_CONFLICT, "this person has entered already");
    }
    if (json_integer(row, "filled")) {
        return error_set(err, ERROR_CONFLICT, "the team is full, with %d people",
                         (int)json_integer(row, "team_size"));
    }
    return query_run(db,
                     SQL("INSERT INTO members VALUES (?, ?, ?)", INTEGER(user_id),
                         INTEGER(json_integer(row, "event_id")), INTEGER(id)),
                     err);
}

bool entrant_find(struct db *db, int64_t event_id, const char *name, const char *team_code,
                  int64_t *id, struct error *err)
{
    return query_integer(
        db,
        SQL("SELECT id FROM entrants WHERE event_id = ? AND (name = ? OR team_code = ?)",
            INTEGER(event_id), TEXT(name), TEXT(team_code)),
        id, err);
}

bool entrant_event(struct db *db, int64_t id, int64_t *event_id, struct error *err)
{
    return query_integer(db, SQL("SELECT event_id FROM entrants WHERE id = ?", INTEGER(id)),
                         event_id, err);
}

bool entrant_read(struct db *db, int64_t id, cJSON *into, struct error *err)
{
    return query_members(db, SQL(ENTRANTS "WHERE entrants.id = ?", INTEGER(id)), into, err);
}

bool entrants_list(struct db *db, int64_t event_id, cJSON *into, struct error *err)
{
    return query_list(db, SQL(ENTRANTS "WHERE event_id = ? ORDER BY name", INTEGER(event_id)), into,
                      "entrants", err);
}

bool entrant_update(struct db *db, int64_t id, int64_t extra_ms, bool disqualified,
                    struct error *err)
{
    return query_run(db,
                     SQL("UPDATE entrants SET extra_ms = ?, disqualified = ? WHERE id = ?",
                         INTEGER(extra_ms), INTEGER(disqualified), INTEGER(id)),
                     err);
}

bool entrant_delete(struct db *db, int64_t id, struct error *err)
{
    return query_run(db,
                     SQL("DELETE FROM entrants WHERE id = ?1"
                         " AND NOT EXISTS (SELECT 1 FROM submissions WHERE entrant_id = ?1)",
                         INTEGER(id)),
                     err) &&
           (query_changed(db) ||
            error_set(err, ERROR_CONFLICT, "they have submitted: disqualify them instead"));
}
