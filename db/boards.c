#include "db/boards.h"

#include "db/query.h"

#define BEST_BOARD_FIRST " ORDER BY preference DESC, id DESC"
#define ENTRY_COLUMNS                                                                              \
    " name AS user, submission_id AS submission, submissions.time_us, submissions.created_ms,"     \
    " note IS NOT NULL AS \"published:bool\" "
#define ENTRY_JOINS                                                                                \
    " JOIN submissions ON submissions.id = submission_id"                                          \
    " JOIN users ON users.id = submissions.user_id "

bool board_ensure(struct db *db, const struct board_key *key, int64_t *id, struct error *err)
{
    struct query query = *SQL("SELECT id FROM boards WHERE (problem, problem_version, backend,"
                              " device, toolchain) = (?, ?, ?, ?, ?)",
                              TEXT(key->problem), TEXT(key->problem_version), TEXT(key->backend),
                              TEXT(key->device), TEXT(key->toolchain));
    if (!query_integer(db, &query, id, err)) {
        return false;
    }
    query.sql = "INSERT INTO boards VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id";
    return *id || query_integer(db, &query, id, err);
}

bool board_choose(struct db *db, const char *problem, int64_t *id, cJSON *into, struct error *err)
{
    int64_t wanted = *id;
    bool ok = query_members(db,
                            SQL("SELECT description AS \"board:json\" FROM board_details"
                                " WHERE problem = ? AND ? IN (id, 0)" BEST_BOARD_FIRST " LIMIT 1",
                                TEXT(problem), INTEGER(wanted)),
                            into, err);
    *id = row_integer(json_member(into, "board"), "id");
    return ok &&
           (*id || !wanted || error_set(err, ERROR_NOT_FOUND, "%s has no such board", problem));
}

bool boards_list(struct db *db, const char *problem, cJSON *into, struct error *err)
{
    return query_list(
        db,
        SQL("SELECT description AS \":json\" FROM board_details WHERE problem = ?" BEST_BOARD_FIRST,
            TEXT(problem)),
        into, "boards", err);
}

bool board_entries(struct db *db, int64_t id, int64_t user_id, struct page page, cJSON *into,
                   struct error *err)
{
    const struct query *total =
        SQL("SELECT count(*) AS total FROM bests WHERE board_id = ?", INTEGER(id));
    const struct query *entries =
        SQL("SELECT ?3 + row_number() OVER (ORDER BY score, submission_id) AS rank," ENTRY_COLUMNS
            "FROM (SELECT score, submission_id FROM bests WHERE board_id = ?1"
            "      ORDER BY score, submission_id LIMIT ?2 OFFSET ?3)" ENTRY_JOINS "ORDER BY rank",
            INTEGER(id), INTEGER(page.limit), INTEGER(page.offset));
    const struct query *own = SQL("SELECT rank," ENTRY_COLUMNS "FROM entries" ENTRY_JOINS
                                  "WHERE entries.board_id = ? AND entries.user_id = ?",
                                  INTEGER(id), INTEGER(user_id));
    return query_members(db, total, into, err) && query_list(db, entries, into, "entries", err) &&
           query_object(db, own, into, "me", err);
}

bool problem_progress(struct db *db, const char *problem, int64_t user_id, cJSON *into,
                      struct error *err)
{
    const struct query *solvers = SQL(
        "SELECT count(DISTINCT user_id) AS solvers FROM solved WHERE problem = ?", TEXT(problem));
    const struct query *progress =
        SQL("SELECT CASE WHEN EXISTS (SELECT 1 FROM solved WHERE problem = ?1 AND user_id = ?2)"
            "  THEN 'solved' WHEN count(*) > 0 THEN 'attempted' ELSE 'new' END AS state,"
            "  count(*) AS attempts,"
            "  (SELECT time_us FROM entries WHERE user_id = ?2 AND board_id ="
            "    (SELECT id FROM board_details WHERE problem = ?1" BEST_BOARD_FIRST ")) AS best_us"
            " FROM submissions WHERE problem = ?1 AND user_id = ?2 AND kind = 'submit'"
            "  AND verdict NOT IN ('judge_error', 'cancelled')",
            TEXT(problem), INTEGER(user_id));
    return query_members(db, solvers, into, err) &&
           (!user_id || query_object(db, progress, into, "progress", err));
}
