#include "db/rankings.h"

#include "db/query.h"

static bool add_standings(struct db *db, const struct user *user, cJSON *into, const char *key,
                          struct error *err)
{
    return !user->id ||
           query_object(db, SQL("SELECT * FROM standings WHERE user = ?", TEXT(user->name)), into,
                        key, err);
}

bool ranking_list(struct db *db, const struct user *reader, struct page page, cJSON *into,
                  struct error *err)
{
    const struct query *total = SQL("SELECT count(DISTINCT user_id) AS total FROM solved"
                                    " WHERE problem IN (SELECT slug FROM problems)");
    const struct query *entries =
        SQL("SELECT * FROM standings ORDER BY rank, user LIMIT ? OFFSET ?", INTEGER(page.limit),
            INTEGER(page.offset));
    return query_members(db, total, into, err) && query_list(db, entries, into, "entries", err) &&
           add_standings(db, reader, into, "me", err);
}

bool ranking_profile(struct db *db, const struct user *user, int64_t since_ms, cJSON *into,
                     struct error *err)
{
    const struct query *solved =
        SQL("SELECT slug AS problem, title, description AS \"board:json\", rank,"
            " (SELECT count(*) FROM bests WHERE board_id = entries.board_id) AS people,"
            " submission_id AS submission, time_us,"
            " (SELECT created_ms FROM submissions WHERE id = submission_id) AS created_ms"
            " FROM entries JOIN board_details AS board ON id = board_id"
            " JOIN problems ON slug = problem WHERE user_id = ?1 AND board_id ="
            " (SELECT id FROM board_details CROSS JOIN bests ON board_id = id"
            "  WHERE user_id = ?1 AND problem = board.problem ORDER BY preference DESC, id DESC)"
            " ORDER BY slug",
            INTEGER(user->id));
    const struct query *activity =
        SQL("SELECT date(created_ms / 1000, 'unixepoch') AS day, count(*) AS submissions"
            " FROM submissions WHERE user_id = ? AND kind = 'submit' AND created_ms >= ?"
            " AND purpose = 'practice'"
            " GROUP BY day ORDER BY day",
            INTEGER(user->id), INTEGER(since_ms));
    return add_standings(db, user, into, "standings", err) &&
           query_list(db, solved, into, "solved", err) &&
           query_list(db, activity, into, "activity", err);
}
