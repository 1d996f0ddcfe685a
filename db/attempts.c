#include "db/attempts.h"

#include "db/credit.h"
#include "db/erasure.h"
#include "db/fair_share.h"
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
            " problem, language, created_ms, verdict, time_us, cost, floor_us, passed, total,"
            " credit, disqualified_reason, rejudged_reason, nullif(held, 0) AS \"held:bool\","
            " iif(?8, (SELECT result ->> 'message' FROM submission_texts"
            "  WHERE submission_id = id AND verdict <> 'accepted'), NULL) AS message,"
            " iif(?8, (SELECT result -> '$.cases.groups' FROM submission_texts"
            "  WHERE submission_id = id), NULL) AS \"groups:json\","
            " automatic AS \"automatic:bool\", coalesce((SELECT iif(running, 'running', 'queued')"
            "  FROM queue WHERE submission_id = id), 'done') AS status" FILTERED
            "ORDER BY iif(?5, id, -id) LIMIT ?6 OFFSET ?7",
            FILTER_VALUES, INTEGER(filter->blind), INTEGER(filter->oldest_first),
            INTEGER(filter->page.limit), INTEGER(filter->page.offset), INTEGER(filter->explained)),
        into, key, err);
}

bool attempts_count(struct db *db, const struct attempt_filter *filter, int64_t *count,
                    struct error *err)
{
    return query_integer(db, SQL("SELECT count(*)" FILTERED, FILTER_VALUES), count, err);
}

bool attempt_record(struct db *db, int64_t id, const struct result *result, struct error *err)
{
    if (result->verdict == VERDICT_CANCELLED || result->verdict == VERDICT_JUDGE_ERROR) {
        return true;
    }
    const struct result_case_groups *groups = result->cases ? result->cases->groups : NULL;
    struct result_cost cost = result->cost ? *result->cost : (struct result_cost){0};
    const struct query *note =
        SQL("UPDATE submissions SET credit = iif(?2, ?3, NULL), entry_version = ?4,"
            " cost = nullif(?5, 0), cost_model = nullif(?6, 0) WHERE id = ?1 AND kind = 'submit'",
            INTEGER(id), INTEGER(groups != NULL), REAL(groups ? credit_of(groups) : 0),
            TEXT(result->problem_version), REAL(cost.units), INTEGER(cost.model));
    const struct query *pin =
        SQL("UPDATE event_problems SET counted_version = coalesce(counted_version, entry_version),"
            " counted_model = coalesce(counted_model, cost_model) FROM event_submissions AS sent"
            " WHERE sent.id = ? AND purpose = 'entry' AND sent.event_id = event_problems.event_id"
            " AND sent.problem = event_problems.problem",
            INTEGER(id));
    const struct query *hold =
        SQL("UPDATE submissions SET held = 1 WHERE id = (SELECT id FROM event_submissions"
            " JOIN event_problems USING (event_id, problem) WHERE id = ? AND purpose <> 'rejudge'"
            " AND (entry_version <> counted_version OR cost_model <> counted_model))",
            INTEGER(id));
    return query_run(db, note, err) && query_run(db, pin, err) && query_run(db, hold, err);
}

bool entry_find(struct db *db, int64_t id, struct entry_facts *facts, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(db,
                        SQL("SELECT event_id, entrant_id, events.kind = 'screen' AS screen"
                            " FROM event_submissions AS sent JOIN events ON events.id = event_id"
                            " WHERE sent.id = ? AND purpose = 'entry' AND events.kind <> 'deleted'",
                            INTEGER(id)),
                        &row, err);
    *facts = (struct entry_facts){json_integer(row, "event_id"), json_integer(row, "entrant_id"),
                                  json_integer(row, "screen") ? EVENT_SCREEN : EVENT_CONTEST};
    return ok;
}

bool entries_find_unjudged(struct db *db, int64_t event_id, cJSON **found, struct error *err)
{
    return query_row(db,
                     SQL("SELECT name, count(*) AS entries FROM queue"
                         " CROSS JOIN event_submissions ON id = submission_id"
                         " WHERE class = ? AND event_id = ? HAVING entries",
                         INTEGER(CLASS_ENTRY), INTEGER(event_id)),
                     found, err);
}

bool entries_are_held(struct db *db, int64_t event_id, bool *any, struct error *err)
{
    return query_exists(
        db,
        SQL("SELECT 1 FROM entrants CROSS JOIN submissions INDEXED BY submissions_held"
            " ON entrant_id = entrants.id WHERE event_id = ? AND held AND purpose = 'entry'"
            " AND disqualified_reason IS NULL LIMIT 1",
            INTEGER(event_id)),
        any, err);
}

bool finals_are_running(struct db *db, int64_t event_id, bool *running, struct error *err)
{
    return query_exists(
        db,
        SQL("SELECT 1 FROM long_writes WHERE event_id = ?1 AND purpose = 'final' AND action = "
            "'queue'"
            " UNION ALL SELECT 1 FROM queue CROSS JOIN event_submissions ON id = submission_id"
            " WHERE class = ?2 AND event_id = ?1 AND purpose = 'final' LIMIT 1",
            INTEGER(event_id), INTEGER(CLASS_RERUN)),
        running, err);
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
                                                .correctness = sqlite3_column_double(row, 4)},
                                    .position = (size_t)sqlite3_column_int64(row, 5),
                                    .is_round = sqlite3_column_int(row, 6),
                                    .cost = sqlite3_column_double(row, 7),
                                    .cost_model = sqlite3_column_int64(row, 8),
                                    .disqualified = sqlite3_column_int(row, 10)};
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
        SQL("SELECT coalesce(sent.original_id, sent.id), sent.created_ms,"
            " judged.fit OR judged.credit > 0 AND judged.verdict <> 'accepted',"
            " judged.time_us,"
            " iif(scoring = 'groups', judged.credit, 1.0 * judged.passed / judged.total), position,"
            " sent.purpose = 'final' AS round, judged.cost, judged.cost_model,"
            " CASE WHEN judged.device <> events.device THEN 'judge_error'"
            "  WHEN NOT judged.held OR ?2 AND sent.problem = rejudge_problem THEN judged.verdict "
            "END,"
            " sent.disqualified_reason IS NOT NULL"
            " FROM entrants CROSS JOIN events ON events.id = entrants.event_id"
            " CROSS JOIN submissions AS sent ON sent.entrant_id = entrants.id"
            " CROSS JOIN event_problems AS asked"
            "  ON asked.event_id = events.id AND asked.problem = sent.problem"
            " CROSS JOIN submissions AS judged ON judged.id = coalesce(iif(?2, (SELECT id"
            "  FROM submissions WHERE original_id = sent.id AND purpose = 'rejudge'"
            "  AND verdict <> 'judge_error'), NULL), sent.id)"
            " WHERE entrants.id = ?1 AND sent.kind = 'submit'"
            " AND (sent.purpose = 'final' AND NOT ?2 OR sent.purpose = 'entry')"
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

bool rejudge_choose(struct db *db, int64_t event_id, const char *problem, int64_t only_id,
                    cJSON *into, struct error *err)
{
    const struct query *ids =
        SQL("SELECT id AS \":number\"" FILTERED "AND verdict <> 'cancelled' AND ?4 IN (0, id)"
            " AND user_id <> " DELETED_USER " ORDER BY id",
            INTEGER(event_id), INTEGER(0), TEXT(problem), INTEGER(only_id));
    const struct query *slug =
        SQL("SELECT coalesce(?, (SELECT problem FROM submissions WHERE id = ?)) AS problem",
            TEXT(problem), INTEGER(only_id));
    return query_list(db, ids, into, "ids", err) && query_members(db, slug, into, err);
}

bool rejudge_begin(struct db *db, int64_t event_id, const char *problem, const char *reason,
                   struct error *err)
{
    return query_run(db,
                     SQL("UPDATE events SET rejudge_problem = ?, rejudge_reason = ? WHERE id = ?",
                         TEXT(problem), TEXT(reason), INTEGER(event_id)),
                     err);
}

bool rejudge_is_outdated(struct db *db, int64_t event_id, bool *outdated, struct error *err)
{
    return query_exists(db,
                        SQL("SELECT 1 FROM " REJUDGED " JOIN problems ON slug = problem"
                            " JOIN event_versions AS own USING (event_id, problem)"
                            " JOIN events ON events.id = event_id WHERE entry_version <>"
                            " iif(rejudge_problem IS NULL, own.version, problems.version) LIMIT 1",
                            INTEGER(event_id)),
                        outdated, err);
}

bool rejudge_release_held(struct db *db, int64_t event_id, struct error *err)
{
    const struct query *pin =
        SQL("UPDATE event_problems SET counted_model = NULL,"
            " par = (SELECT coalesce(present, kept) FROM screen_pars WHERE kept"
            "  AND event_id = ?1 AND problem = event_problems.problem),"
            " counted_version = (SELECT version FROM problems WHERE slug = problem)"
            " WHERE event_id = ?1 AND problem = (SELECT rejudge_problem FROM events WHERE id = ?1)",
            INTEGER(event_id));
    const struct query *release =
        SQL("UPDATE submissions INDEXED BY submissions_held SET held = 0 WHERE held"
            " AND entrant_id IN (SELECT id FROM entrants WHERE event_id = ?1)"
            " AND problem = (SELECT rejudge_problem FROM events WHERE id = ?1)",
            INTEGER(event_id));
    return query_run(db, pin, err) && query_run(db, release, err);
}

bool rejudge_describe(struct db *db, int64_t event_id, cJSON *into, struct error *err)
{
    const struct query *problem =
        SQL("SELECT problem, (SELECT rejudge_reason FROM events WHERE id = ?1) AS reason"
            " FROM event_submissions WHERE event_id = ?1 AND purpose = 'rejudge' LIMIT 1",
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
