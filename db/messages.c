#include "db/messages.h"

#include "db/query.h"

// ?1 is whether the reader is staff, and ?2 their entrant.
#define MESSAGES                                                                                   \
    "SELECT id, created_ms, public AS \"public:bool\", problem, question, answer, answered_ms, "   \
    "nullif(automatic, 0) AS \"automatic:bool\","                                                  \
    " (SELECT name FROM entrants WHERE entrants.id = entrant_id AND (?1 OR entrant_id = ?2))"      \
    " AS asker FROM messages WHERE (?1 OR public OR entrant_id = ?2) "

bool message_insert(struct db *db, const struct event *contest, const char *question,
                    const char *problem, int64_t now_ms, int64_t *id, struct error *err)
{
    int most = question ? QUESTIONS_MAX_EACH : ANNOUNCEMENTS_MAX;
    return query_integer(
               db,
               SQL("INSERT INTO messages (event_id, entrant_id, created_ms, problem, question)"
                   " SELECT ?1, nullif(?2, 0), ?3, ?4, ?5 WHERE ?6 > (SELECT count(*) FROM messages"
                   "  WHERE event_id = ?1 AND entrant_id IS nullif(?2, 0) AND NOT automatic) "
                   "RETURNING id",
                   INTEGER(contest->id), INTEGER(question ? contest->entrant_id : 0),
                   INTEGER(now_ms), TEXT(problem), TEXT(question), INTEGER(most)),
               id, err) &&
           (*id || error_set(err, ERROR_TOO_MANY, "the limit is %d %s", most,
                             question ? "questions" : "announcements"));
}

bool message_answer(struct db *db, int64_t id, const char *answer, bool is_public, int64_t now_ms,
                    struct error *err)
{
    return query_run(db,
                     SQL("UPDATE messages SET answer = ?, public = ?, answered_ms = ? WHERE id = ?",
                         TEXT(answer), INTEGER(is_public), INTEGER(now_ms), INTEGER(id)),
                     err);
}

bool announcement_insert_automatic(struct db *db, int64_t contest_id, const char *text,
                                   int64_t now_ms, struct error *err)
{
    return query_run(db,
                     SQL("INSERT INTO messages (event_id, created_ms, public, answer, answered_ms,"
                         " automatic) VALUES (?1, ?2, 1, ?3, ?2, 1)",
                         INTEGER(contest_id), INTEGER(now_ms), TEXT(text)),
                     err);
}

bool announcement_delete(struct db *db, int64_t id, struct error *err)
{
    return query_run(db,
                     SQL("DELETE FROM messages WHERE id = ? AND question IS NULL AND NOT automatic",
                         INTEGER(id)),
                     err) &&
           (query_changed(db) ||
            error_set(err, ERROR_CONFLICT, "only an organiser's announcement can be withdrawn"));
}

bool message_event(struct db *db, int64_t id, int64_t *event_id, struct error *err)
{
    return query_integer(db, SQL("SELECT event_id FROM messages WHERE id = ?", INTEGER(id)),
                         event_id, err);
}

bool message_read(struct db *db, int64_t id, cJSON *into, struct error *err)
{
    return query_members(db, SQL(MESSAGES "AND id = ?3", INTEGER(true), INTEGER(0), INTEGER(id)),
                         into, err);
}

bool messages_list(struct db *db, const struct event *contest, bool all, cJSON *into,
                   struct error *err)
{
    return query_list(db,
                      SQL(MESSAGES "AND event_id = ?3 ORDER BY id DESC", INTEGER(all),
                          INTEGER(contest->entrant_id), INTEGER(contest->id)),
                      into, "messages", err);
}
