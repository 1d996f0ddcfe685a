#include "db/long_writes.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "db/attempts.h"
#include "db/drafts.h"
#include "db/erasure.h"
#include "db/query.h"
#include "db/reserve.h"

// The reruns that are queued together, and that are looked for together.
#define QUEUED_AT_ONCE 64
#define FOUND_AT_ONCE 512

static bool record(struct db *db, const char *action, int64_t event_id, enum purpose purpose,
                   const char *ids, int64_t now_ms, struct error *err)
{
    return query_run(
        db,
        SQL("INSERT INTO long_writes (action, event_id, user_id, purpose, ids, created_ms)"
            " VALUES (?, ?, 0, ?, ?, ?)",
            TEXT(action), INTEGER(event_id), TEXT(purpose_name(purpose)), TEXT(ids),
            INTEGER(now_ms)),
        err);
}

bool batch_queue(struct db *db, int64_t event_id, enum purpose purpose, const cJSON *ids,
                 int64_t rounds, int64_t now_ms, struct error *err)
{
    int64_t total = cJSON_GetArraySize(ids) * rounds;
    if (total > RERUNS_MAX) {
        return error_set(err, ERROR_TOO_LARGE, "that is more than %d jobs", RERUNS_MAX);
    }
    AUTO_ROLLBACK struct txn txn = {0};
    AUTO_BUFFER struct buffer part = {0};
    bool ok = txn_begin(db, &txn, err);
    const cJSON *id = ids->child;
    for (int64_t count = 1; ok && count <= total; count++) {
        buffer_printf(&part, "%s%" PRId64, part.bytes ? "," : "[", (int64_t)id->valuedouble);
        id = id->next ? id->next : ids->child;
        if (count % QUEUED_AT_ONCE == 0 || count == total) {
            buffer_puts(&part, "]");
            ok = record(db, "queue", event_id, purpose, part.data, now_ms, err);
            buffer_free(&part);
        }
    }
    return ok && txn_commit(&txn, err);
}

bool batch_discard(struct db *db, int64_t event_id, enum purpose purpose, int64_t now_ms,
                   struct error *err)
{
    const struct query *unqueued =
        SQL("DELETE FROM long_writes WHERE action = 'queue' AND event_id = ? AND purpose = ?",
            INTEGER(event_id), TEXT(purpose_name(purpose)));
    reserve_release(db);
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && query_run(db, unqueued, err) &&
           record(db, "discard", event_id, purpose, NULL, now_ms, err) && txn_commit(&txn, err);
}

bool rejudge_apply(struct db *db, int64_t event_id, int64_t now_ms, struct error *err)
{
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && rejudge_release_held(db, event_id, err) &&
           record(db, "apply", event_id, PURPOSE_REJUDGE, NULL, now_ms, err) &&
           batch_discard(db, event_id, PURPOSE_FINAL, now_ms, err) && txn_commit(&txn, err);
}

bool drafts_submit(struct db *db, int64_t user_id, int64_t at_ms, struct error *err)
{
    return query_run(db,
                     SQL("INSERT INTO long_writes (action, event_id, user_id, problem, language,"
                         " created_ms) SELECT 'submit', 0, user_id, problem, language, ?"
                         " FROM candidates JOIN drafts USING (entrant_id) WHERE user_id = ?"
                         " ORDER BY problem, synced_ms",
                         INTEGER(at_ms), INTEGER(user_id)),
                     err);
}

bool long_writes_latest(struct db *db, int64_t *id, struct error *err)
{
    return query_integer(db, SQL("SELECT seq FROM sqlite_sequence WHERE name = 'long_writes'"), id,
                         err);
}

// An original, or its source, may have been deleted since it was chosen.
static bool queue_part(struct db *db, const cJSON *write, struct error *err)
{
    bool is_final = strcmp(json_string_or(write, "purpose", ""), purpose_name(PURPOSE_FINAL)) == 0;
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    bool ok = query_list(db,
                         SQL("SELECT submissions.id AS \":number\" FROM json_each(?)"
                             " CROSS JOIN submissions ON submissions.id = atom"
                             " WHERE user_id <> " DELETED_USER " ORDER BY key",
                             TEXT(json_string_or(write, "ids", "[]"))),
                         found, "ids", err);
    const cJSON *id = NULL;
    cJSON_ArrayForEach (id, json_member(found, "ids")) {
        ok = ok && queue_add_rerun(db, (int64_t)id->valuedouble,
                                   is_final ? PURPOSE_FINAL : PURPOSE_REJUDGE,
                                   json_integer(write, "created_ms"), err);
    }
    return ok;
}

static bool apply_rerun(struct db *db, int64_t id, struct error *err)
{
    const struct query *summary =
        SQL("UPDATE submissions SET (verdict, device, time_us, fit, floor_us, passed, total,"
            " cost, cost_model, credit, entry_version, held, rejudged_reason) = (SELECT verdict,"
            " rerun.device, time_us, fit, floor_us, passed, total, cost, cost_model, credit,"
            " entry_version, 0, rejudge_reason FROM event_submissions AS rerun"
            " JOIN events ON events.id = event_id WHERE rerun.id = ?1) WHERE id ="
            " (SELECT original_id FROM submissions WHERE id = ?1 AND verdict <> 'judge_error')",
            INTEGER(id));
    const struct query *result =
        SQL("UPDATE submission_texts"
            " SET result = (SELECT result FROM submission_texts WHERE submission_id = ?1)"
            " WHERE submission_id ="
            " (SELECT original_id FROM submissions WHERE id = ?1 AND verdict <> 'judge_error')",
            INTEGER(id));
    const struct query *model = SQL(
        "UPDATE event_problems SET counted_model = cost_model FROM event_submissions AS rerun"
        " WHERE rerun.id = ? AND rerun.event_id = event_problems.event_id"
        " AND rerun.problem = event_problems.problem AND cost_model > coalesce(counted_model, 0)",
        INTEGER(id));
    return query_run(db, summary, err) && query_run(db, result, err) && query_run(db, model, err);
}

static bool remove_reruns(struct db *db, const cJSON *write, int64_t deadline_ns, bool *finished,
                          struct error *err)
{
    bool applies = strcmp(json_string_or(write, "action", ""), "apply") == 0;
    reserve_release(db);
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    bool ok = query_list(db,
                         SQL("SELECT id AS \":number\" FROM event_submissions"
                             " WHERE event_id = ? AND purpose = ? AND original_id LIMIT ?",
                             INTEGER(json_integer(write, "event_id")),
                             TEXT(json_string_or(write, "purpose", "")), INTEGER(FOUND_AT_ONCE)),
                         found, "ids", err);
    const cJSON *ids = json_member(found, "ids");
    const cJSON *item = ids->child;
    for (; ok && item && (item == ids->child || clock_monotonic_ns() < deadline_ns);
         item = item->next) {
        int64_t id = (int64_t)item->valuedouble;
        ok = (!applies || apply_rerun(db, id, err)) &&
             query_run(db, SQL("DELETE FROM submissions WHERE id = ?", INTEGER(id)), err);
    }
    *finished = !item && cJSON_GetArraySize(ids) < FOUND_AT_ONCE;
    return ok;
}

static bool advance(struct db *db, const cJSON *write, int64_t deadline_ns, struct error *err)
{
    bool finished = true;
    bool ok = false;
    if (json_member(write, "ids")) {
        ok = queue_part(db, write, err);
    } else if (json_member(write, "problem")) {
        ok = draft_submit(db, json_integer(write, "user_id"), json_string_or(write, "problem", ""),
                          language_of_json(write), json_integer(write, "created_ms"), err);
    } else {
        ok = remove_reruns(db, write, deadline_ns, &finished, err);
    }
    return ok && (!finished || query_run(db,
                                         SQL("DELETE FROM long_writes WHERE id = ?",
                                             INTEGER(json_integer(write, "id"))),
                                         err));
}

bool long_writes_step(struct db *db, int64_t deadline_ns, int64_t *unfinished_id, struct error *err)
{
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(db, &txn, err)) {
        return false;
    }
    for (bool is_first = true;; is_first = false) {
        AUTO_JSON cJSON *write = NULL;
        if (!query_row(db, SQL("SELECT * FROM long_writes ORDER BY id LIMIT 1"), &write, err)) {
            return false;
        }
        if (!write || (!is_first && clock_monotonic_ns() >= deadline_ns)) {
            *unfinished_id = json_integer(write, "id");
            return txn_commit(&txn, err);
        }
        if (!advance(db, write, deadline_ns, err)) {
            return false;
        }
    }
}
