#include "db/carry_overs.h"

#include "db/query.h"
#include "db/queue.h"

bool carry_overs_start(struct db *db, struct error *err)
{
    return query_run(db,
                     SQL("DELETE FROM carry_overs"
                         " WHERE board_id IN (SELECT id FROM board_details WHERE NOT superseded)"),
                     err) &&
           query_run(db, SQL("UPDATE carry_overs SET retry_ms = 0 WHERE retry_ms"), err);
}

bool board_set_retired(struct db *db, int64_t board_id, bool retired, struct error *err)
{
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) &&
           query_run(db,
                     SQL("UPDATE boards SET retired = ? WHERE id = ?", INTEGER(retired),
                         INTEGER(board_id)),
                     err) &&
           (retired ||
            query_run(db, SQL("DELETE FROM carry_overs WHERE board_id = ?", INTEGER(board_id)),
                      err)) &&
           txn_commit(&txn, err);
}

// Yields the next entry to judge. Where there is none it yields 0, and notes that the person is
// carried over. It looks at all the superseded boards of the device, since the newest may lack an
// entry that would pass.
static bool choose_entry(struct db *db, int64_t board_id, int64_t user_id, int64_t *entry_id,
                         struct error *err)
{
    const struct query *choose = SQL(
        "WITH related AS MATERIALIZED (SELECT other.id, superseded FROM boards AS own"
        "  JOIN board_details AS other USING (problem, backend, device) WHERE own.id = ?1),"
        " judged AS MATERIALIZED (SELECT coalesce(original_id, run.id) AS id, fit, board_id"
        "  FROM related CROSS JOIN submissions AS run INDEXED BY submissions_by_board"
        "  ON board_id = related.id AND user_id = ?2 WHERE NOT superseded),"
        " wanted (id, priority) AS MATERIALIZED (SELECT (SELECT submission_id FROM ranked"
        "   WHERE board_id = related.id AND user_id = ?2"
        "   AND submission_id NOT IN (SELECT id FROM judged WHERE fit = 0)"
        "   ORDER BY copy_of NOTNULL, merit IS 'lost',"
        "   score * iif(merit = 'holder', 0.995, 1) NULLS LAST,"
        "   submission_id), related.id FROM related WHERE superseded"
        "  UNION ALL SELECT id, 0 FROM ranked WHERE note IS NOT NULL AND user_id = ?2"
        "   AND board_id IN (SELECT id FROM related WHERE superseded))"
        " SELECT (SELECT id FROM wanted WHERE id AND id NOT IN (SELECT id FROM judged)"
        "  ORDER BY priority DESC, id) AS entry_id, (SELECT max(board_id) FROM judged) AS onto_id",
        INTEGER(board_id), INTEGER(user_id));
    AUTO_JSON cJSON *row = NULL;
    if (!query_row(db, choose, &row, err)) {
        return false;
    }
    *entry_id = json_integer(row, "entry_id");
    return *entry_id ||
           query_run(db,
                     SQL("REPLACE INTO carry_overs (board_id, user_id, onto_id, carried)"
                         " VALUES (?, ?, ?, 1)",
                         INTEGER(board_id), INTEGER(user_id),
                         INTEGER(json_integer(row, "onto_id"))),
                     err);
}

static bool find_job(struct db *db, int64_t entry_id, int64_t *job_id, struct error *err)
{
    return query_integer(db,
                         SQL("SELECT id FROM submissions CROSS JOIN queue ON submission_id = id"
                             " WHERE original_id = ?",
                             INTEGER(entry_id)),
                         job_id, err);
}

// The rerun is its author's, and goes with their account. Its place in the queue is the site's.
static bool queue_job(struct db *db, const struct board *board, int64_t entry_id, int64_t now_ms,
                      int64_t *job_id, struct error *err)
{
    return queue_add_rerun(db, entry_id, PURPOSE_SITE, now_ms, err) &&
           find_job(db, entry_id, job_id, err) &&
           query_run(db,
                     SQL("UPDATE queue SET user_id = 0, device = ? WHERE submission_id = ?",
                         TEXT(json_string_or(board->facts, "device", "")), INTEGER(*job_id)),
                     err);
}

bool carry_over_advance(struct db *db, const struct board *board, int64_t user_id, int64_t now_ms,
                        bool *queued, struct error *err)
{
    int64_t entry_id = 0;
    int64_t job_id = 0;
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(db, &txn, err) || !choose_entry(db, board->id, user_id, &entry_id, err)) {
        return false;
    }
    *queued = entry_id != 0;
    // Two of the person's boards may want the same entry, and share its job.
    if (entry_id &&
        !(find_job(db, entry_id, &job_id, err) &&
          (job_id || queue_job(db, board, entry_id, now_ms, &job_id, err)) &&
          query_run(db,
                    SQL("INSERT INTO carry_overs (board_id, user_id, job_id) VALUES (?1, ?2, ?3)"
                        " ON CONFLICT DO UPDATE SET job_id = ?3, onto_id = NULL",
                        INTEGER(board->id), INTEGER(user_id), INTEGER(job_id)),
                    err))) {
        return false;
    }
    return txn_commit(&txn, err);
}

bool carry_over_owns_job(struct db *db, int64_t job_id, bool *owns, struct error *err)
{
    return query_exists(
        db,
        SQL("SELECT 1 FROM submissions WHERE id = ? AND purpose = ? AND original_id",
            INTEGER(job_id), TEXT(purpose_name(PURPOSE_SITE))),
        owns, err);
}

// Whoever has nothing left to judge is carried over in the same transaction.
static bool release_job(struct db *db, int64_t job_id, struct error *err)
{
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    bool ok = query_list(db,
                         SQL("UPDATE carry_overs SET job_id = NULL, judged = judged + 1,"
                             " failures = 0 WHERE job_id = ? RETURNING board_id, user_id",
                             INTEGER(job_id)),
                         found, "rows", err);
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, json_member(found, "rows")) {
        int64_t next_id = 0;
        ok = ok && choose_entry(db, json_integer(row, "board_id"), json_integer(row, "user_id"),
                                &next_id, err);
    }
    return ok;
}

bool carry_over_record(struct db *db, int64_t job_id, const struct board_key *judged,
                       bool *recorded, struct error *err)
{
    int64_t board_id = 0;
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(db, &txn, err) || !board_ensure(db, judged, &board_id, err) ||
        !query_run(
            db,
            SQL("UPDATE submissions AS run SET board_id = ?2,"
                " created_ms = (SELECT created_ms FROM submissions WHERE id = run.original_id)"
                " WHERE id = ?1 AND EXISTS (SELECT 1 FROM board_details WHERE id = ?2"
                "  AND problem = run.problem AND NOT superseded)"
                " AND NOT EXISTS (SELECT 1 FROM submissions WHERE +board_id = ?2"
                "  AND (id = run.original_id OR original_id = run.original_id))",
                INTEGER(job_id), INTEGER(board_id)),
            err)) {
        return false;
    }
    *recorded = query_changed(db);
    return !*recorded || (release_job(db, job_id, err) && txn_commit(&txn, err));
}

bool carry_over_postpone(struct db *db, int64_t job_id, int64_t now_ms, struct error *err)
{
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) &&
           query_run(db,
                     SQL("UPDATE carry_overs SET failures = failures + 1,"
                         " retry_ms = ? + " RETRY_PAUSE_MS " WHERE job_id = ?",
                         INTEGER(now_ms), INTEGER(job_id)),
                     err) &&
           query_run(db, SQL("DELETE FROM submissions WHERE id = ?", INTEGER(job_id)), err) &&
           txn_commit(&txn, err);
}
