#include "db/entrants.h"

#include "db/query.h"

#define ENTRANTS                                                                                   \
    "SELECT entrants.id, name, extra_ms, ends_ms + extra_ms AS ends_ms, team_code, reason,"        \
    " disqualified AS \"disqualified:bool\","                                                      \
    " (SELECT json_group_array(users.name) FROM members JOIN users ON users.id = user_id"          \
    "  WHERE entrant_id = entrants.id) AS \"members:json\""                                        \
    " FROM entrants JOIN events ON events.id = event_id "

bool intake_begin(struct db *db, int64_t event_id, struct intake *intake, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(db,
                        SQL("SELECT team_size, (SELECT count(*) FROM entrants WHERE event_id = ?1)"
                            " AS entrants FROM events WHERE id = ?1",
                            INTEGER(event_id)),
                        &row, err);
    *intake = (struct intake){event_id, json_integer(row, "team_size"),
                              EVENT_MAX_ENTRANTS - json_integer(row, "entrants")};
    return ok;
}

bool entrant_insert(struct db *db, struct intake *intake, const char *name, const char *team_code,
                    int64_t *id, struct error *err)
{
    if (intake->room <= 0) {
        return error_set(err, ERROR_CONFLICT, "it is full, with %d entrants", EVENT_MAX_ENTRANTS);
    }
    intake->room--;
    bool ok = query_run(db,
                        SQL("INSERT INTO entrants (event_id, name, team_code) VALUES (?, ?, ?)",
                            INTEGER(intake->event_id), TEXT(name), TEXT(team_code)),
                        err);
    *id = sqlite3_last_insert_rowid(db->connection);
    return ok;
}

bool entrant_add_member(struct db *db, const struct intake *intake, int64_t id, int64_t user_id,
                        struct error *err)
{
    return query_run(db,
                     SQL("INSERT INTO members VALUES (?, ?, ?)", INTEGER(user_id),
                         INTEGER(intake->event_id), INTEGER(id)),
                     err);
}

bool entrant_enter(struct db *db, struct intake *intake, const char *name, const char *team_code,
                   int64_t user_id, int64_t *id, struct error *err)
{
    bool entered = false;
    int64_t members = 0;
    if (!query_exists(db,
                      SQL("SELECT 1 FROM members WHERE user_id = ? AND event_id = ?",
                          INTEGER(user_id), INTEGER(intake->event_id)),
                      &entered, err) ||
        (*id &&
         !query_integer(db, SQL("SELECT count(*) FROM members WHERE entrant_id = ?", INTEGER(*id)),
                        &members, err))) {
        return false;
    }
    if (entered) {
        return error_set(err, ERROR_CONFLICT, "this person has entered already");
    }
    if (members >= intake->team_size) {
        return error_set(err, ERROR_CONFLICT, "the team is full, with %d people",
                         (int)intake->team_size);
    }
    return (*id || entrant_insert(db, intake, name, team_code, id, err)) &&
           entrant_add_member(db, intake, *id, user_id, err);
}

bool entrant_find(struct db *db, int64_t event_id, const char *name, const char *team_code,
                  int64_t *id, struct error *err)
{
    const struct query *by_name = SQL("SELECT id FROM entrants WHERE event_id = ? AND name = ?",
                                      INTEGER(event_id), TEXT(name));
    const struct query *by_code =
        SQL("SELECT id FROM entrants WHERE event_id = ? AND team_code = ?", INTEGER(event_id),
            TEXT(team_code));
    return query_integer(db, name ? by_name : by_code, id, err);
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

bool entrants_for_scoring(struct db *db, int64_t event_id, bool blind, int64_t only_id, cJSON *into,
                          struct error *err)
{
    return query_list(
        db,
        SQL("SELECT id, iif(?, 'Candidate ' || id, name) AS name, preview, extra_ms, disqualified"
            " FROM entrants LEFT JOIN candidates ON entrant_id = id"
            " WHERE event_id = ? AND (? IN (0, id) OR preview)"
            " ORDER BY id",
            INTEGER(blind), INTEGER(event_id), INTEGER(only_id)),
        into, "entrants", err);
}

bool entrant_update(struct db *db, const struct entrant_settings *settings, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE entrants SET name = ?, extra_ms = ?, disqualified = ?3,"
                         " reason = iif(?3, nullif(?4, ''), NULL) WHERE id = ?5",
                         TEXT(settings->name), INTEGER(settings->extra_ms),
                         INTEGER(settings->disqualified), TEXT(settings->reason),
                         INTEGER(settings->id)),
                     err);
}

bool entrant_leave(struct db *db, int64_t event_id, int64_t user_id, int64_t *id, struct error *err)
{
    return query_integer(
        db,
        SQL("DELETE FROM members WHERE event_id = ? AND user_id = ? RETURNING entrant_id",
            INTEGER(event_id), INTEGER(user_id)),
        id, err);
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
