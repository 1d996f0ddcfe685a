#include "db/comparisons.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "db/noise.h"
#include "db/par.h"
#include "db/query.h"
#include "db/queue.h"

// As JSON, in a line of 4 MiB. Only sources full of control characters come near it.
#define SOURCES_MAX_BYTES (4 * MIB - 64 * KIB)

char *line_up_options(const struct line_up *line_up)
{
    AUTO_JSON cJSON *options = cJSON_CreateObject();
    cJSON *attempts = line_up->count ? cJSON_AddArrayToObject(options, "attempts") : NULL;
    for (size_t i = 0; i < line_up->count; i++) {
        cJSON_AddItemToArray(attempts, cJSON_CreateNumber((double)line_up->ids[i]));
    }
    if (line_up->duel) {
        cJSON_AddTrueToObject(options, "duel");
    }
    return json_print(options);
}

static void line_up_add_all(struct line_up *line_up, const cJSON *ids)
{
    const cJSON *id = NULL;
    cJSON_ArrayForEach (id, ids) {
        if (line_up->count < COMPARISON_MAX_ATTEMPTS) {
            line_up->ids[line_up->count++] = (int64_t)id->valuedouble;
        }
    }
}

bool line_up_trim(struct db *db, struct line_up *line_up, struct error *err)
{
    uint64_t total = 0;
    for (size_t i = 0; i < line_up->count; i++) {
        int64_t bytes = 0;
        if (!query_integer(db,
                           SQL("SELECT length(CAST(json_quote(source) AS BLOB))"
                               " FROM submission_texts WHERE submission_id = ?",
                               INTEGER(line_up->ids[i])),
                           &bytes, err)) {
            return false;
        }
        total += (uint64_t)bytes;
        line_up->count = total > SOURCES_MAX_BYTES ? i : line_up->count;
    }
    return true;
}

bool line_up_duel(struct db *db, const struct board *board, const struct board_row *row,
                  double near, struct line_up *line_up, struct error *err)
{
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    bool ok = query_list(
        db,
        SQL("WITH own AS MATERIALIZED (SELECT submission_id AS id, score, merit, comparison"
            "  FROM ranked WHERE board_id = ?1 AND user_id = ?2 AND copy_of ISNULL)"
            " SELECT own.id AS \":number\" FROM own AS holder, own WHERE holder.merit = 'holder'"
            " AND holder.comparison >= ?3 AND holder.score <= ?4"
            " AND (SELECT merit IS NULL FROM own WHERE id = ?5)"
            " AND (own.id = holder.id OR own.merit IS NULL AND own.score <= holder.score * ?6)"
            " ORDER BY own.id <> holder.id, own.score LIMIT ?7",
            INTEGER(board->id), INTEGER(row->user_id), INTEGER(board->last_comparison),
            REAL(row->score * (1 + near)), INTEGER(row->submission_id), REAL(1 - NOISE_LEAST),
            INTEGER(COMPARISON_MAX_ATTEMPTS)),
        found, "ids", err);
    *line_up = (struct line_up){.duel = true};
    line_up_add_all(line_up, json_member(found, "ids"));
    line_up->count = line_up->count > 1 ? line_up->count : 0;
    return ok;
}

const char *board_task_name(enum board_task task)
{
    const char *const names[TASK_COUNT] = {[TASK_COMPARE] = job_kind_names[JOB_COMPARE],
                                           [TASK_BASELINE] = job_kind_names[JOB_BASELINE],
                                           [TASK_PLAIN] = SOLUTION_PLAIN,
                                           [TASK_TUNED] = SOLUTION_TUNED};
    return names[task];
}

bool board_job_read(struct db *db, int64_t board_id, enum board_task task, struct board_job *job,
                    struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(db,
                        SQL("SELECT job_id, running, failures, board_jobs.retry_ms FROM board_jobs"
                            " LEFT JOIN queue ON submission_id = job_id"
                            " WHERE board_id = ? AND board_jobs.kind = ?",
                            INTEGER(board_id), TEXT(board_task_name(task))),
                        &row, err);
    *job = (struct board_job){json_integer(row, "job_id"), json_integer(row, "running"),
                              json_integer(row, "failures"), json_integer(row, "retry_ms")};
    return ok;
}

static bool add_job(struct db *db, const struct board *board, enum board_task task,
                    struct new_submission submission, struct error *err)
{
    submission.problem = json_string_or(board->facts, "problem", "");
    submission.device = json_string_or(board->facts, "device", "");
    submission.purpose = PURPOSE_SITE;
    submission.automatic = true;
    int64_t id = 0;
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && queue_add(db, &submission, &id, err) &&
           query_run(db,
                     SQL("INSERT INTO board_jobs (board_id, kind, job_id) VALUES (?1, ?2, ?3)"
                         " ON CONFLICT DO UPDATE SET job_id = ?3",
                         INTEGER(board->id), TEXT(board_task_name(task)), INTEGER(id)),
                     err) &&
           txn_commit(&txn, err);
}

bool board_job_queue(struct db *db, const struct board *board, enum board_task task,
                     const struct line_up *line_up, int64_t now_ms, struct error *err)
{
    AUTO_FREE char *options = line_up_options(line_up);
    struct board_job job;
    if (!board_job_read(db, board->id, task, &job, err)) {
        return false;
    }
    if (job.id) {
        return query_run(db,
                         SQL("UPDATE submission_texts SET options = ?1"
                             " WHERE submission_id = ?2 AND options <> ?1",
                             TEXT(options), INTEGER(job.id)),
                         err) &&
               queue_note_languages(db, job.id, err);
    }
    struct new_submission submission = {
        .kind = board_task_name(task), .source = "", .options = options, .created_ms = now_ms};
    return add_job(db, board, task, submission, err);
}

bool board_job_queue_solution(struct db *db, const struct board *board, enum board_task task,
                              const char *source, const char *hash, int64_t now_ms,
                              struct error *err)
{
    struct new_submission submission = {.kind = job_kind_traits(JOB_SUBMIT)->name,
                                        .source = source,
                                        .options = "{}",
                                        .request_hash = hash,
                                        .created_ms = now_ms};
    return add_job(db, board, task, submission, err);
}

bool board_job_end(struct db *db, int64_t job_id, bool failed, int64_t now_ms, struct error *err)
{
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) &&
           query_run(db,
                     SQL("UPDATE board_jobs SET job_id = NULL, failures = iif(?1, failures + 1, 0),"
                         " retry_ms = iif(?1, ?2 + " RETRY_PAUSE_MS ", 0)"
                         " WHERE job_id = ?3",
                         INTEGER(failed), INTEGER(now_ms), INTEGER(job_id)),
                     err) &&
           query_run(db, SQL("DELETE FROM submissions WHERE id = ?", INTEGER(job_id)), err) &&
           txn_commit(&txn, err);
}

bool board_jobs_forgive(struct db *db, struct error *err)
{
    return query_run(db, SQL("DELETE FROM board_jobs WHERE job_id IS NULL"), err);
}

bool board_job_identify(struct db *db, int64_t job_id, const struct board_key *judged,
                        struct finished_job *job, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(
        db,
        SQL("SELECT board_id, kind, options AS \"options:json\", (problem, problem_version,"
            " backend, device, toolchain, coalesce(cost_model, 0)) IS (?, ?, ?, ?, ?, ?)"
            " AS on_its_board, (SELECT request_hash FROM submissions WHERE id = job_id) AS hash,"
            " (SELECT json_group_array(coalesce((SELECT ranked.id FROM ranked"
            "   WHERE (ranked.id = value OR original_id = value)"
            "   AND +ranked.board_id = board_jobs.board_id), 0))"
            "  FROM json_each(options, '$.attempts')) AS \"runs:json\""
            " FROM board_jobs JOIN boards ON id = board_id"
            " JOIN submission_texts ON submission_id = job_id WHERE job_id = ?",
            TEXT(judged->problem), TEXT(judged->problem_version), TEXT(judged->backend),
            TEXT(judged->device), TEXT(judged->toolchain), INTEGER(judged->cost_model),
            INTEGER(job_id)),
        &row, err);
    const cJSON *options = json_member(row, "options");
    *job = (struct finished_job){.board_id = json_integer(row, "board_id"),
                                 .on_its_board = json_integer(row, "on_its_board"),
                                 .line_up.duel = json_bool_or(options, "duel", false)};
    line_up_add_all(&job->line_up, json_member(row, "runs"));
    for (size_t i = 0; i < job->line_up.count; i++) {
        job->outdated |= !job->line_up.ids[i];
    }
    snprintf(job->hash, sizeof job->hash, "%s", json_string_or(row, "hash", ""));
    while (row && strcmp(board_task_name(job->task), json_string_or(row, "kind", "")) != 0) {
        BUG_UNLESS(job->task + 1 < TASK_COUNT);
        job->task++;
    }
    return ok;
}

bool board_set_baseline(struct db *db, int64_t board_id, const char *name, const char *version,
                        double time_us, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE boards SET baseline ="
                         " json_object('name', ?, 'version', ?, 'time_us', ?) WHERE id = ?",
                         TEXT(name), TEXT(version), REAL(time_us), INTEGER(board_id)),
                     err);
}

bool entry_confirm(struct db *db, int64_t id, int64_t comparison, double time_us, double noise,
                   struct error *err)
{
    const struct query *release =
        SQL("UPDATE submissions SET merit = NULL WHERE merit IN ('holder', 'won') AND id <> ?1"
            " AND (board_id, user_id) = (SELECT board_id, user_id FROM submissions WHERE id = ?1)"
            " AND board_id IS NOT NULL AND (SELECT merit IS NOT 'holder' FROM submissions"
            "  WHERE id = ?1)",
            INTEGER(id));
    const struct query *hold = SQL("UPDATE submissions SET merit = 'holder', strikes = 0,"
                                   " comparison = ?, confirmed_us = ?, noise = ? WHERE id = ?",
                                   INTEGER(comparison), REAL(time_us), REAL(noise), INTEGER(id));
    return query_run(db, release, err) && query_run(db, hold, err);
}

bool entry_end_duel(struct db *db, int64_t id, bool won, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE submissions SET merit = ?, strikes = 0 WHERE id = ?",
                         TEXT(won ? "won" : "lost"), INTEGER(id)),
                     err);
}

bool entry_strike(struct db *db, int64_t id, const char *reason, struct error *err)
{
    const struct query *disqualify =
        SQL("UPDATE submissions SET disqualified_reason = ? WHERE id ="
            " (SELECT coalesce(original_id, id) FROM submissions WHERE id = ? AND strikes)",
            TEXT(reason), INTEGER(id));
    return query_run(db, disqualify, err) &&
           query_run(db,
                     SQL("UPDATE submissions SET strikes = NOT strikes WHERE id = ?", INTEGER(id)),
                     err);
}

bool attempts_find_pair(struct db *db, int64_t user_id, const struct line_up *pair, cJSON **found,
                        struct error *err)
{
    return query_row(db,
                     SQL("WITH fit AS (SELECT id, problem, language FROM submissions"
                         "  WHERE id IN (?1, ?2) AND user_id = ?3 AND verdict = 'accepted' AND "
                         "original_id IS NULL"
                         "  AND (kind = 'submit' OR kind = 'run' AND entrant_id IS NULL))"
                         " SELECT problem, source, first.language,"
                         " json_array(first.language, second.language) AS \"languages:json\""
                         " FROM fit AS first JOIN fit AS second"
                         " USING (problem) JOIN submission_texts ON submission_id = ?1"
                         " WHERE first.id = ?1 AND second.id = ?2",
                         INTEGER(pair->ids[0]), INTEGER(pair->ids[1]), INTEGER(user_id)),
                     found, err);
}
