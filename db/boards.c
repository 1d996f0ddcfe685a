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
    *id = json_integer(json_member(into, "board"), "id");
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
            "  AND purpose = 'practice' AND verdict NOT IN ('judge_error', 'cancelled')",
            TEXT(problem), INTEGER(user_id));
    return query_members(db, solvers, into, err) &&
           (!user_id || query_object(db, progress, into, "progress", err));
}

bool problem_is_solved(struct db *db, const char *problem, int64_t user_id, bool *solved,
                       struct error *err)
{
    return query_exists(db,
                        SQL("SELECT 1 FROM solved WHERE problem = ? AND user_id = ?", TEXT(problem),
                            INTEGER(user_id)),
                        solved, err);
}

bool board_statistics(struct db *db, int64_t id, cJSON *into, struct error *err)
{
    const struct query *times =
        SQL("SELECT min(score) AS \":number\" FROM"
            " (SELECT score, ntile(1000) OVER (ORDER BY score) AS tile FROM bests"
            "  WHERE board_id = ? AND score > 0) GROUP BY tile ORDER BY tile",
            INTEGER(id));
    // Walks back from the leader: the record before one is the fastest entry that came before it.
    const struct query *records =
        SQL("WITH RECURSIVE records (id, time_us) AS (SELECT 1 << 62, 0 UNION ALL"
            " SELECT found.id, found.time_us FROM records JOIN submissions AS found ON found.id ="
            " (SELECT id FROM ranked WHERE board_id = ? AND time_us > records.time_us"
            "  AND id < records.id ORDER BY time_us, id))"
            " SELECT name AS user, records.id AS submission, records.time_us,"
            " submissions.created_ms FROM records CROSS JOIN submissions USING (id)"
            " JOIN users ON users.id = user_id ORDER BY submission",
            INTEGER(id));
    return query_list(db, times, into, "times_us", err) &&
           query_list(db, records, into, "records", err);
}

bool board_standing(struct db *db, int64_t submission_id, cJSON *into, struct error *err)
{
    return query_object(
        db,
        SQL("SELECT description AS \"board:json\","
            " (SELECT count(*) + 1 FROM bests WHERE board_id = this.board_id"
            "  AND (score, submission_id) < (coalesce(this.time_us, 0), this.id)"
            "  AND user_id <> this.user_id) AS rank,"
            " (SELECT count(*) FROM bests WHERE board_id = this.board_id) AS people,"
            " own.submission_id = this.id AS \"personal_best:bool\", own.time_us AS best_us,"
            " (SELECT min(time_us) FROM ranked WHERE board_id = this.board_id"
            "  AND user_id = this.user_id AND id < this.id) AS previous_best_us,"
            " name AS leader, first.time_us AS leader_us"
            " FROM ranked AS this JOIN board_details ON board_details.id = this.board_id"
            " JOIN entries AS own USING (user_id, board_id)"
            " JOIN submissions AS first ON first.id = (SELECT submission_id FROM bests"
            "  WHERE board_id = this.board_id ORDER BY score, submission_id)"
            " JOIN users ON users.id = first.user_id WHERE this.id = ?",
            INTEGER(submission_id)),
        into, "standing", err);
}
