#include "db/reservations.h"

#include "db/query.h"

bool reservation_set(struct db *db, int64_t contest_id, const char *email, const char *team,
                     struct error *err)
{
    return query_run(db,
                     SQL("INSERT OR REPLACE INTO reservations VALUES (?, ?, ?)",
                         INTEGER(contest_id), TEXT(email), TEXT(team)),
                     err);
}

bool reservation_delete(struct db *db, int64_t contest_id, const char *email, struct error *err)
{
    return query_run(db,
                     SQL("DELETE FROM reservations WHERE event_id = ? AND email = ?",
                         INTEGER(contest_id), TEXT(email)),
                     err);
}

bool reservations_count(struct db *db, int64_t contest_id, int64_t *count, struct error *err)
{
    return query_integer(
        db, SQL("SELECT count(*) FROM reservations WHERE event_id = ?", INTEGER(contest_id)), count,
        err);
}

bool reservations_list(struct db *db, int64_t contest_id, cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL("SELECT email, team FROM reservations WHERE event_id = ? ORDER BY email",
                          INTEGER(contest_id)),
                      into, "reserved", err);
}

bool reservations_list_for(struct db *db, int64_t user_id, cJSON *into, struct error *err)
{
    return query_list(
        db,
        SQL("SELECT event_id, email, team FROM contacts JOIN reservations USING (email)"
            " WHERE user_id = ? AND confirmed",
            INTEGER(user_id)),
        into, "reserved", err);
}
