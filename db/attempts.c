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

bool attempts_for_scoring(struct db *db, int64_t event_id, bool blind, bool rejudged, cJSON *into,
                          struct error *err)
{
    const struct query *entrants =
        SQL("SELECT id, iif(?, 'Candidate ' || id, name) AS name, preview FROM entrants"
            " LEFT JOIN candidates ON entrant_id = id"
            " WHERE event_id = ? AND NOT disqualified ORDER BY id",
            INTEGER(blind), INTEGER(event_id));
    // A result from another device is no more the entrant's doing than a judge_error is. Of a
    // problem's costs, only those of its newest model count.
    const struct query *attempts =
        SQL("SELECT coalesce(sent.original_id, sent.id) AS id, sent.entrant_id, position,"
            " sent.created_ms, sent.purpose = 'final' AS round, judged.fit, judged.time_us,"
            " iif(judged.cost_model = max(judged.cost_model) OVER (PARTITION BY position),"
            "  judged.cost, NULL) AS cost,"
            " iif(judged.device <> events.device, 'judge_error', judged.verdict) AS verdict,"
            " 1.0 * judged.passed / judged.total AS passed_share"
            " FROM event_submissions AS sent JOIN event_problems USING (event_id, problem)"
            " JOIN events ON events.id = ?1 JOIN entrants ON entrants.id = sent.entrant_id"
            " JOIN submissions AS judged ON judged.id = coalesce((SELECT id FROM submissions"
            "  WHERE ?2 AND original_id = sent.id AND purpose = 'rejudge'"
            "  AND verdict <> 'judge_error'), sent.id)"
            " WHERE sent.event_id = ?1 AND sent.disqualified_reason IS NULL"
            " AND (sent.purpose = 'final' AND NOT ?2 OR sent.purpose = 'entry'"
            "      AND (ends_ms IS NULL OR sent.created_ms < ends_ms + extra_ms))"
            " ORDER BY round, sent.created_ms, sent.id",
            INTEGER(event_id), INTEGER(rejudged));
    return query_list(db, entrants, into, "entrants", err) &&
           query_list(db, attempts, into, "attempts", err);
}

bool batch_read(struct db *db, int64_t event_id, enum purpose purpose, struct batch *batch,
                struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(db,
                        SQL("SELECT count(verdict) AS done, count(*) AS total"
                            " FROM event_submissions WHERE event_id = ? AND purpose = ?",
                            INTEGER(event_id), TEXT(purpose_name(purpose))),
                        &row, err);
    *batch = (struct batch){json_integer(row, "done"), json_integer(row, "total")};
    return ok;
}

bool batch_discard(struct db *db, int64_t event_id, enum purpose purpose, struct error *err)
{
    return query_run(db,
                     SQL("DELETE FROM submissions WHERE original_id AND id IN"
                         " (SELECT id FROM event_submissions WHERE event_id = ? AND purpose = ?)",
                         INTEGER(event_id), TEXT(purpose_name(purpose))),
                     err);
}

bool batch_queue(struct db *db, enum purpose purpose, const cJSON *ids, int64_t rounds,
                 int64_t now_ms, struct error *err)
{
    if (cJSON_GetArraySize(ids) * rounds > RERUNS_MAX) {
        return error_set(err, ERROR_TOO_LARGE, "that is more than %d jobs", RERUNS_MAX);
    }
    AUTO_ROLLBACK struct txn txn = {0};
    bool ok = txn_begin(db, &txn, err);
    for (int64_t round = 0; round < rounds; round++) {
        const cJSON *id = NULL;
        cJSON_ArrayForEach (id, ids) {
            ok = ok && queue_add_rerun(db, (int64_t)id->valuedouble, purpose, now_ms, err);
        }
    }
    return ok && txn_commit(&txn, err);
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
    return query_members(db, problem, into, err) && query_list(db, verdicts, into, "verdicts", err);
}

bool rejudge_apply(struct db *db, int64_t event_id, struct error *err)
{
    const struct query *summaries =
        SQL("UPDATE submissions SET (verdict, device, time_us, fit, floor_us, passed, total,"
            " cost, cost_model) = (new.verdict, new.device, new.time_us, new.fit, new.floor_us,"
            " new.passed, new.total, new.cost, new.cost_model)"
            " FROM " REJUDGED " AS new WHERE submissions.id = new.original_id",
            INTEGER(event_id));
    const struct query *results =
        SQL("UPDATE submission_texts SET result = (SELECT result FROM submission_texts AS texts"
            "  WHERE texts.submission_id = new.id)"
            " FROM " REJUDGED " AS new WHERE submission_id = new.original_id",
            INTEGER(event_id));
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && query_run(db, summaries, err) &&
           query_run(db, results, err) && batch_discard(db, event_id, PURPOSE_REJUDGE, err) &&
           batch_discard(db, event_id, PURPOSE_FINAL, err) && txn_commit(&txn, err);
}
