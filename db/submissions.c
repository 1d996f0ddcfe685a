#include "db/submissions.h"

#include "db/query.h"

#define IS_RANKED "EXISTS (SELECT 1 FROM ranked WHERE ranked.id = submissions.id)"
// A SubmissionSummary.
#define SUMMARY_COLUMNS                                                                            \
    " submissions.id, name AS user, kind, problem, submissions.created_ms, finished_ms, verdict,"  \
    " coalesce((SELECT iif(running, 'running', 'queued') FROM queue"                               \
    "           WHERE queue.submission_id = submissions.id), 'done') AS status,"                   \
    " device, time_us, " IS_RANKED " AS \"ranked:bool\", note IS NOT NULL AS \"published:bool\","  \
    " disqualified_reason IS NOT NULL AS \"disqualified:bool\" "
#define SUMMARY_TABLES " FROM submissions JOIN users ON users.id = submissions.user_id "

bool submission_facts(struct db *db, int64_t id, int64_t reader_id, struct submission_facts *facts,
                      struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok =
        query_row(db,
                  SQL("SELECT user_id, " IS_RANKED " AS ranked, note IS NOT NULL AS published,"
                      " EXISTS (SELECT 1 FROM solved WHERE solved.user_id = ?"
                      "         AND solved.problem = submissions.problem) AS solved"
                      " FROM submissions WHERE id = ?",
                      INTEGER(reader_id), INTEGER(id)),
                  &row, err);
    *facts = (struct submission_facts){row_integer(row, "user_id"), row_integer(row, "ranked"),
                                       row_integer(row, "published"), row_integer(row, "solved")};
    return ok;
}

bool submission_read(struct db *db, int64_t id, cJSON *into, struct error *err)
{
    return query_members(
        db,
        SQL("SELECT" SUMMARY_COLUMNS ", note, disqualified_reason, source,"
            " options AS \"options:json\", result AS \"result:json\"" SUMMARY_TABLES
            "JOIN submission_texts ON submission_id = submissions.id"
            " WHERE submissions.id = ?",
            INTEGER(id)),
        into, err);
}
