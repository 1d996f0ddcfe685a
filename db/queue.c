#include "db/queue.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "db/query.h"

#define NEXT_TICKET "(SELECT coalesce(max(ticket), 0) + 1 FROM queue)"
#define LEASE_HOLDS " WHERE submission_id = ? AND iif(running, attempt, 0) = ? "

// As the view `turns` orders them.
enum queue_class {
    CLASS_ENTRY,
    CLASS_PRACTICE,
    CLASS_RERUN,
};

const char *purpose_name(enum purpose purpose)
{
    const char *const names[] = {[PURPOSE_PRACTICE] = "practice",
                                 [PURPOSE_TRIAL] = "trial",
                                 [PURPOSE_ENTRY] = "entry",
                                 [PURPOSE_FINAL] = "final",
                                 [PURPOSE_REJUDGE] = "rejudge"};
    return names[purpose];
}

bool queue_find_repeat(struct db *db, const struct new_submission *submission, int64_t *id,
                       struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    if (!query_row(db,
                   SQL("SELECT id, request_hash FROM submissions"
                       " WHERE user_id = ? AND idempotency_key = ?",
                       INTEGER(submission->user_id), TEXT(submission->idempotency_key)),
                   &row, err)) {
        return false;
    }
    *id = json_integer(row, "id");
    return !row || strcmp(json_string_or(row, "request_hash", ""), submission->request_hash) == 0 ||
           error_set(err, ERROR_CONFLICT,
                     "that Idempotency-Key came with another request, submission %" PRId64, *id);
}

static bool check_room(struct db *db, int64_t user_id, enum queue_class class, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    if (!query_row(
            db,
            SQL("SELECT count(*) AS jobs, sum(user_id = ?) AS own FROM queue WHERE class = ?",
                INTEGER(user_id), INTEGER(class)),
            &row, err)) {
        return false;
    }
    if (json_integer(row, "own") >= QUEUE_MAX_JOBS_EACH) {
        return error_set(err, ERROR_TOO_MANY,
                         "you have %d unfinished submissions: wait for one, or cancel one",
                         QUEUE_MAX_JOBS_EACH);
    }
    return json_integer(row, "jobs") < QUEUE_MAX_JOBS ||
           error_set(err, ERROR_TOO_MANY, "the queue is full, with %d submissions", QUEUE_MAX_JOBS);
}

static bool join_queue(struct db *db, int64_t id, enum queue_class class, const char *options,
                       const char *source, struct error *err)
{
    return query_run(db,
                     SQL("INSERT INTO submission_texts VALUES (?, ?, NULL, ?)", INTEGER(id),
                         TEXT(options), TEXT(source)),
                     err) &&
           query_run(
               db,
               SQL("INSERT INTO queue (submission_id, user_id, class, ticket) SELECT id, user_id,"
                   " ?1, iif(?1 = ?2, 0, " NEXT_TICKET ") FROM submissions WHERE id = ?3",
                   INTEGER(class), INTEGER(CLASS_RERUN), INTEGER(id)),
               err);
}

bool queue_add(struct db *db, const struct new_submission *submission, int64_t *id,
               struct error *err)
{
    const struct query *insert =
        SQL("INSERT INTO submissions (user_id, kind, problem, created_ms, idempotency_key,"
            " request_hash, purpose, entrant_id, automatic)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?) RETURNING id",
            INTEGER(submission->user_id), TEXT(submission->kind), TEXT(submission->problem),
            INTEGER(submission->created_ms), TEXT(submission->idempotency_key),
            TEXT(submission->request_hash), TEXT(purpose_name(submission->purpose)),
            INTEGER(submission->entrant_id), INTEGER(submission->automatic));
    enum queue_class class = submission->purpose == PURPOSE_ENTRY ? CLASS_ENTRY : CLASS_PRACTICE;
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) &&
           (submission->automatic || check_room(db, submission->user_id, class, err)) &&
           query_integer(db, insert, id, err) &&
           join_queue(db, *id, class, submission->options, submission->source, err) &&
           txn_commit(&txn, err);
}

bool queue_add_rerun(struct db *db, int64_t original_id, enum purpose purpose, int64_t now_ms,
                     struct error *err)
{
    const struct query *insert =
        SQL("INSERT INTO submissions (user_id, kind, problem, entrant_id, original_id, purpose,"
            " created_ms) SELECT user_id, kind, problem, entrant_id, id, ?, ? FROM submissions"
            " WHERE id = ? RETURNING id",
            TEXT(purpose_name(purpose)), INTEGER(now_ms), INTEGER(original_id));
    int64_t id = 0;
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && query_integer(db, insert, &id, err) &&
           join_queue(db, id, CLASS_RERUN, "{}", "", err) && txn_commit(&txn, err);
}

static bool read_job(struct db *db, int64_t id, cJSON **job, struct error *err)
{
    return query_row(db,
                     SQL("SELECT options AS \":json\" FROM submission_texts"
                         " WHERE submission_id = ?",
                         INTEGER(id)),
                     job, err) &&
           query_members(db,
                         SQL("SELECT 'job' AS type, id, kind, problem, source FROM submissions"
                             " JOIN submission_texts ON submission_id = coalesce(original_id, id)"
                             " WHERE id = ?",
                             INTEGER(id)),
                         *job, err);
}

bool queue_take(struct db *db, struct lease *lease, cJSON **job, struct error *err)
{
    AUTO_ROLLBACK struct txn txn = {0};
    AUTO_JSON cJSON *row = NULL;
    AUTO_JSON cJSON *message = NULL;
    if (!txn_begin(db, &txn, err) ||
        !query_row(db,
                   SQL("UPDATE queue SET running = 1, attempt = attempt + 1 WHERE submission_id ="
                       " (SELECT submission_id FROM turns WHERE NOT running AND position = 1)"
                       " RETURNING submission_id, attempt, user_id, faults, EXISTS (SELECT 1 FROM"
                       " submissions WHERE id = submission_id AND entrant_id) AS for_event"),
                   &row, err) ||
        (row && !read_job(db, json_integer(row, "submission_id"), &message, err)) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    *lease = (struct lease){json_integer(row, "submission_id"), json_integer(row, "attempt"),
                            json_integer(row, "user_id"), json_integer(row, "faults"),
                            json_integer(row, "for_event")};
    *job = TAKE(message);
    return true;
}

static bool confirm_lease(struct db *db, const struct lease *lease, struct error *err)
{
    return query_changed(db) ||
           error_set(err, ERROR_CONFLICT, "submission %" PRId64 " is finished or in other hands",
                     lease->submission_id);
}

static bool leave_queue(struct db *db, const struct lease *lease, struct error *err)
{
    if (!query_run(db,
                   SQL("DELETE FROM queue" LEASE_HOLDS, INTEGER(lease->submission_id),
                       INTEGER(lease->attempt)),
                   err) ||
        !confirm_lease(db, lease, err)) {
        return false;
    }
    bool had_turn = lease->attempt > 0;
    return !had_turn || query_run(db,
                                  SQL("UPDATE queue SET ticket = " NEXT_TICKET " WHERE user_id = ?",
                                      INTEGER(lease->user_id)),
                                  err);
}

// Otherwise one entrant's endless kernels would hold up all practice, one time limit after another.
static bool lose_precedence(struct db *db, const struct lease *lease, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE queue SET class = ? WHERE user_id = ? AND class = ?",
                         INTEGER(CLASS_PRACTICE), INTEGER(lease->user_id), INTEGER(CLASS_ENTRY)),
                     err);
}

static bool find_board(struct db *db, const struct lease *lease, const struct board_key *key,
                       int64_t *board_id, struct error *err)
{
    bool practice = false;
    return query_exists(db,
                        SQL("SELECT 1 FROM submissions WHERE id = ? AND purpose = 'practice'",
                            INTEGER(lease->submission_id)),
                        &practice, err) &&
           (!practice || board_ensure(db, key, board_id, err));
}

bool queue_finish(struct db *db, const struct lease *lease, const struct outcome *outcome,
                  struct error *err)
{
    int64_t board_id = 0;
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && leave_queue(db, lease, err) &&
           (outcome->verdict != VERDICT_TIME_LIMIT || lose_precedence(db, lease, err)) &&
           (!outcome->board || find_board(db, lease, outcome->board, &board_id, err)) &&
           query_run(db,
                     SQL("UPDATE submissions SET finished_ms = ?, verdict = ?, device = ?,"
                         " time_us = nullif(?, 0), board_id = nullif(?, 0), fit = ?,"
                         " floor_us = nullif(?, 0), passed = iif(?9, ?8, NULL),"
                         " total = nullif(?9, 0) WHERE id = ?10",
                         INTEGER(outcome->finished_ms), TEXT(verdict_name(outcome->verdict)),
                         TEXT(outcome->device), REAL(outcome->time_us), INTEGER(board_id),
                         INTEGER(outcome->board != NULL), REAL(outcome->floor_us),
                         INTEGER(outcome->passed), INTEGER(outcome->total),
                         INTEGER(lease->submission_id)),
                     err) &&
           query_run(db,
                     SQL("UPDATE submission_texts SET result = ? WHERE submission_id = ?",
                         TEXT(outcome->result), INTEGER(lease->submission_id)),
                     err) &&
           txn_commit(&txn, err);
}

bool queue_retry(struct db *db, const struct lease *lease, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE queue SET running = 0, faults = faults + 1" LEASE_HOLDS,
                         INTEGER(lease->submission_id), INTEGER(lease->attempt)),
                     err) &&
           confirm_lease(db, lease, err);
}

bool queue_recover(struct db *db, struct error *err)
{
    return query_run(db, SQL("UPDATE queue SET running = 0 WHERE running"), err);
}

bool queue_places(struct db *db, struct queue_place **places, size_t *count, struct error *err)
{
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    if (!query_list(db,
                    SQL("SELECT submission_id, position FROM turns WHERE NOT running"
                        " ORDER BY submission_id"),
                    found, "rows", err)) {
        return false;
    }
    const cJSON *rows = json_member(found, "rows");
    *places = memory_new((size_t)cJSON_GetArraySize(rows) + 1, sizeof **places);
    *count = 0;
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, rows) {
        (*places)[(*count)++] =
            (struct queue_place){json_integer(row, "submission_id"), json_integer(row, "position")};
    }
    return true;
}
