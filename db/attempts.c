#include "db/attempts.h"

#include "db/query.h"

#define FILTERED                                                                                   \
    " FROM event_submissions WHERE event_id = ?1 AND purpose = 'entry' AND ?2 IN (0, entrant_id)"  \
    " AND (?3 IS NULL OR problem = ?3) "
#define FILTER_VALUES INTEGER(filter->event_id), INTEGER(filter->entrant_id), TEXT(filter->problem)
// The reruns of event ?1 whose results are to replace their originals'.
#define REJUDGED                                                                                   \
    "(SELECT * FROM event_submissions WHERE event_id = ?1 AND purpose = 'rejudge'"                 \
    " AND verdict <> 'judge_error')"

bool attempts_list(struct db *db, const struct attempt_filter *filter, cJSON *into, const char *key,
                   struct error *err)
{
    return query_list(
        db,
        SQL("SELECT id, entrant_id AS entrant, iif(?4, 'Candidate ' || entrant_id, name) AS name,"
            " problem, created_ms, verdict, time_us, cost, floor_us, passed, total,"
            " automatic AS \"automatic:bool\", coalesce((SELECT iif(running, 'running', 'queued')"
            "  FROM queue WHERE submission_id = id), 'done') AS status" FILTERED
            "ORDER BY iif(?5, id, -id) LIMIT ?6 OFFSET ?7",
            FILTER_VALUES, INTEGER(filter->blind), INTEGER(filter->oldest_first),
            INTEGER(filter->page.limit), INTEGER(filter->page.offset)),
        into, key, err);
}

bool attempts_count(struct db *db, const struct attempt_filter *filter, int64_t *count,
                    struct error *err)
{
    return query_integer(db, SQL("SELECT count(*)" FILTERED, FILTER_VALUES), count, err);
}

struct visit {
    attempt_visitor *visit;
    void *context;
};

static void read_attempt(void *context, sqlite3_stmt *row)
{
    const struct visit *visit = context;
    struct stored_attempt stored = {.attempt = {.id = sqlite3_column_int64(row, 0),
                                                .created_ms = sqlite3_column_int64(row, 1),
                                                .fit = sqlite3_column_int(row, 2),
                                                .time_us = sqlite3_column_double(row, 3),
                                                .passed_share = sqlite3_column_double(row, 4)},
                                    .position = (size_t)sqlite3_column_int64(row, 5),
                                    .is_round = sqlite3_column_int(row, 6),
                                    .cost = sqlite3_column_double(row, 7),
                                    .cost_model = sqlite3_column_int64(row, 8)};
    const char *verdict = (const char *)sqlite3_column_text(row, 9);
    stored.attempt.judged = verdict && verdict_parse(verdict, &stored.attempt.verdict);
    visit->visit(visit->context, &stored);
}

// A result from another device is no more the entrant's doing than a judge_error is.
bool attempts_visit(struct db *db, int64_t entrant_id, bool rejudged, attempt_visitor *visit,
                    void *context, struct error *err)
{
    return query_each(
        db,
        SQL("SELECT coalesce(sent.original_id, sent.id), sent.created_ms, judged.fit,"
            " judged.time_us, 1.0 * judged.passed / judged.total, position,"
            " sent.purpose = 'final' AS round, judged.cost, judged.cost_model,"
            " iif(judged.device <> events.device, 'judge_error', judged.verdict)"
            " FROM entrants CROSS JOIN events ON events.id = entrants.event_id"
            " CROSS JOIN submissions AS sent ON sent.entrant_id = entrants.id"
            " CROSS JOIN event_problems AS asked"
            "  ON asked.event_id = events.id AND asked.problem = sent.problem"
            " CROSS JOIN submissions AS judged ON judged.id = coalesce(iif(?2, (SELECT id"
            "  FROM submissions WHERE original_id = sent.id AND purpose = 'rejudge'"
            "  AND verdict <> 'judge_error'), NULL), sent.id)"
            " WHERE entrants.id = ?1 AND sent.kind = 'submit' AND sent.disqualified_reason IS NULL"
            " AND (sent.purpose = 'final' AND NOT ?2 OR sent.purpose = 'entry'"
            "      AND (ends_ms IS NULL OR sent.created_ms < ends_ms + extra_ms))"
            " ORDER BY round, sent.created_ms, sent.id",
            INTEGER(entrant_id), INTEGER(rejudged)),
        read_attempt, &(struct visit){visit, context}, err);
}

bool batch_read(struct db *db, int64_t event_id, enum purpose purpose, struct batch *batch,
                struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(db,
                        SQL("SELECT * FROM (SELECT count(verdict) AS done, count(*) AS queued"
                            "  FROM event_submissions WHERE event_id = ?1 AND purpose = ?2),"
                            " (SELECT count(*) AS writes, max(action <> 'queue') AS going,"
                            "  sum(json_array_length(ids)) AS coming"
                            "  FROM long_writes WHERE event_id = ?1 AND purpose = ?2)",
                            INTEGER(event_id), TEXT(purpose_name(purpose))),
                        &row, err);
    *batch = (struct batch){.changing = json_integer(row, "writes") > 0};
    if (!json_integer(row, "going")) {
        batch->done = json_integer(row, "done");
        batch->total = json_integer(row, "queued") + json_integer(row, "coming");
    }
    return ok;
}

bool rejudge_choose(struct db *db, int64_t event_id, const char *problem, cJSON *into,
                    struct error *err)
{
    return query_list(db,
                      SQL("SELECT id AS \":number\"" FILTERED
                          "AND verdict <> 'cancelled' ORDER BY id",
                          INTEGER(event_id), INTEGER(0), TEXT(problem)),
                      into, "ids", err);
}

bool rejudge_describe(struct db *db, int64_t event_id, cJSON *into, struct error *err)
{
    const struct query *problem =
        SQL("SELECT problem FROM event_submissions WHERE event_id = ? AND purpose = 'rejudge'"
            " LIMIT 1",
            INTEGER(event_id));
    const struct query *verdicts =
        SQL("SELECT old.id AS submission, name, old.verdict AS before, new.verdict AS after"
            " FROM " REJUDGED " AS new JOIN submissions AS old ON old.id = new.original_id"
            " WHERE old.verdict <> new.verdict ORDER BY old.id",
            INTEGER(event_id));
    const struct query *failed =
        SQL("SELECT original_id AS submission, name FROM event_submissions WHERE event_id = ?"
            " AND purpose = 'rejudge' AND verdict = 'judge_error' ORDER BY original_id",
            INTEGER(event_id));
    return query_members(db, problem, into, err) &&
           query_list(db, verdicts, into, "verdicts", err) &&
           query_list(db, failed, into, "failed", err);
}

bool rejudge_has_results(struct db *db, int64_t event_id, bool *any, struct error *err)
{
    return query_exists(db, SQL("SELECT 1 FROM " REJUDGED " LIMIT 1", INTEGER(event_id)), any, err);
}

bool rejudge_is_being_applied(struct db *db, int64_t event_id, bool *applying, struct error *err)
{
    return query_exists(
        db,
        SQL("SELECT 1 FROM long_writes WHERE event_id = ? AND action = 'apply'", INTEGER(event_id)),
        applying, err);
}
