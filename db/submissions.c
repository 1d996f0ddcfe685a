#include "db/submissions.h"

#include <stdio.h>

#include "db/carry_over_views.h"
#include "db/query.h"

#define IS_RANKED "EXISTS (SELECT 1 FROM ranked WHERE ranked.id = submissions.id)"
// 1 or NULL.
#define DROPPED_OUT                                                                                \
    "(SELECT 1 FROM latest_runs CROSS JOIN submissions AS run ON run.id = run_id"                  \
    " WHERE entry_id = submissions.id AND run.fit = 0)"
// A SubmissionSummary, but for `time_us` and `cost`.
#define UNSCORED_COLUMNS                                                                           \
    " submissions.id, name AS user, kind, problem, language,"                                      \
    " submissions.created_ms, finished_ms, verdict,"                                               \
    " coalesce((SELECT iif(running, 'running', 'queued') FROM queue"                               \
    "           WHERE queue.submission_id = submissions.id), 'done') AS status,"                   \
    " (SELECT title FROM problems WHERE slug = problem) AS title, device, copy_of, " IS_RANKED     \
    " AS \"ranked:bool\", note IS NOT NULL AS \"published:bool\","                                 \
    " disqualified_reason IS NOT NULL AS \"disqualified:bool\","                                   \
    " " DROPPED_OUT " AS \"dropped_out:bool\","                                                    \
    " (SELECT event_id FROM entrants JOIN events ON events.id = event_id"                          \
    "  WHERE entrants.id = entrant_id AND events.kind = 'contest') AS contest "
#define SUMMARY_COLUMNS UNSCORED_COLUMNS ", time_us, cost "
#define SUMMARY_TABLES " FROM submissions JOIN users ON users.id = submissions.user_id "

bool submission_facts(struct db *db, int64_t id, int64_t reader_id, struct submission_facts *facts,
                      struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(
        db,
        SQL("SELECT user_id, problem, " IS_RANKED " AS ranked, note IS NOT NULL AS published,"
            " EXISTS (SELECT 1 FROM solved WHERE solved.user_id = ?1"
            "         AND solved.problem = submissions.problem) AS solved, event_id,"
            " entrant_id IN (SELECT entrant_id FROM members WHERE user_id = ?1) AS team,"
            " event_id IN (SELECT event_id FROM staff WHERE user_id = ?1) AS staff"
            " FROM submissions LEFT JOIN entrants ON entrants.id = entrant_id"
            " WHERE submissions.id = ?2 AND original_id IS NULL",
            INTEGER(reader_id), INTEGER(id)),
        &row, err);
    *facts = (struct submission_facts){json_integer(row, "user_id"),   json_integer(row, "ranked"),
                                       json_integer(row, "published"), json_integer(row, "solved"),
                                       json_integer(row, "event_id"),  json_integer(row, "team"),
                                       json_integer(row, "staff"),     ""};
    snprintf(facts->problem, sizeof facts->problem, "%s", json_string_or(row, "problem", ""));
    return ok;
}

bool submission_read(struct db *db, int64_t id, cJSON *into, struct error *err)
{
    return query_members(
               db,
               SQL("SELECT" SUMMARY_COLUMNS ", note, disqualified_reason, rejudged_reason, source,"
                   " options AS \"options:json\", result AS \"result:json\"" SUMMARY_TABLES
                   "JOIN submission_texts ON submission_id = submissions.id"
                   " WHERE submissions.id = ?",
                   INTEGER(id)),
               into, err) &&
           carry_over_describe_entry(db, id, into, err);
}

bool submission_read_next(struct db *db, int64_t user_id, int64_t *cursor, cJSON *into,
                          struct error *err)
{
    return query_integer(db,
                         SQL("SELECT min(id) FROM submissions WHERE user_id = ? AND id > ?"
                             " AND original_id IS NULL",
                             INTEGER(user_id), INTEGER(*cursor)),
                         cursor, err) &&
           submission_read(db, *cursor, into, err);
}

bool submissions_history(struct db *db, const struct history_filter *filter, cJSON *into,
                         struct error *err)
{
    if (!query_list(db,
                    SQL("SELECT" SUMMARY_COLUMNS
                        ", disqualified_reason, rejudged_reason" SUMMARY_TABLES
                        "WHERE user_id = ?1 AND (?2 IS NULL OR problem = ?2)"
                        " AND (?3 IS NULL OR kind = ?3) AND submissions.id < ?4"
                        " AND original_id IS NULL"
                        " ORDER BY submissions.id DESC LIMIT ?5 + 1",
                        INTEGER(filter->user_id), TEXT(filter->problem), TEXT(filter->kind),
                        INTEGER(filter->before_id), INTEGER(filter->limit)),
                    into, "submissions", err)) {
        return false;
    }
    AUTO_JSON cJSON *one_more =
        cJSON_DetachItemFromArray(json_member(into, "submissions"), (int)filter->limit);
    if (one_more) {
        cJSON_AddNumberToObject(into, "next_before", (double)json_integer(one_more, "id") + 1);
    }
    return true;
}

bool submission_of_source(struct db *db, int64_t user_id, const char *problem, const char *source,
                          cJSON *into, struct error *err)
{
    return query_object(
        db,
        SQL("SELECT" SUMMARY_COLUMNS SUMMARY_TABLES
            "JOIN submission_texts ON submission_id = submissions.id"
            " WHERE user_id = ? AND problem = ? AND kind = 'submit' AND purpose = 'practice'"
            " AND source = ? ORDER BY verdict IS 'accepted' DESC, submissions.id DESC LIMIT 1",
            INTEGER(user_id), TEXT(problem), TEXT(source)),
        into, "attempt", err);
}

bool submissions_unfinished(struct db *db, struct page page, cJSON *into, struct error *err)
{
    return query_members(db, SQL("SELECT count(*) AS total FROM queue"), into, err) &&
           query_list(
               db,
               SQL("SELECT" SUMMARY_COLUMNS SUMMARY_TABLES
                   "JOIN (SELECT submission_id, running, tier, due_ms FROM queue ORDER BY running "
                   "DESC, tier, due_ms,"
                   " submission_id LIMIT ? OFFSET ?) AS page ON page.submission_id = submissions.id"
                   " ORDER BY page.running DESC, tier, due_ms, page.submission_id",
                   INTEGER(page.limit), INTEGER(page.offset)),
               into, "submissions", err);
}

bool submissions_unfinished_kinds(struct db *db, int64_t user_id, cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL("SELECT kind AS \":text\" FROM queue CROSS JOIN submissions"
                          " ON id = submission_id WHERE queue.user_id = ?",
                          INTEGER(user_id)),
                      into, "kinds", err);
}

bool submissions_published(struct db *db, const char *problem, bool with_notes, struct page page,
                           cJSON *into, struct error *err)
{
    return query_list(
        db,
        SQL("WITH page AS MATERIALIZED (SELECT entry.id, run.time_us, run.cost, run.cost_model"
            "  FROM submissions AS entry CROSS JOIN latest_runs ON entry_id = entry.id"
            "  CROSS JOIN ranked AS run ON run.id = run_id"
            "  WHERE entry.problem = ?2 AND entry.note IS NOT NULL"
            "  ORDER BY run.time_us NULLS LAST, run.cost_model DESC, run.cost, entry.id"
            "  LIMIT ?3 OFFSET ?4)"
            " SELECT" UNSCORED_COLUMNS
            ", page.time_us, page.cost, iif(?1, note, NULL) AS note" SUMMARY_TABLES
            "JOIN page ON page.id = submissions.id"
            " ORDER BY page.time_us NULLS LAST, page.cost_model DESC, page.cost, page.id",
            INTEGER(with_notes), TEXT(problem), INTEGER(page.limit), INTEGER(page.offset)),
        into, "solutions", err);
}

bool submission_publish(struct db *db, int64_t id, const char *note, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE submissions SET note = ?1"
                         " WHERE id = ?2 AND (?1 IS NULL OR " IS_RANKED " AND " DROPPED_OUT
                         " IS NULL)",
                         TEXT(note), INTEGER(id)),
                     err) &&
           (query_changed(db) ||
            error_set(err, ERROR_CONFLICT, "only a ranked submission can be published"));
}

bool submission_disqualify(struct db *db, int64_t id, const char *reason, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE submissions SET disqualified_reason = ?"
                         " WHERE id = ? AND (board_id IS NOT NULL OR purpose = 'entry')",
                         TEXT(reason), INTEGER(id)),
                     err) &&
           (query_changed(db) || error_set(err, ERROR_CONFLICT, "that submission is on no board"));
}
