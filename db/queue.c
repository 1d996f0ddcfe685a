#include "db/queue.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "db/fair_share.h"
#include "db/profile_reports.h"
#include "db/query.h"
#include "db/quotas.h"

#define ORDER " tier, due_ms, submission_id "
#define LEASE_HOLDS " WHERE submission_id = ? AND iif(running, attempt, 0) = ? "

const char *purpose_name(enum purpose purpose)
{
    const char *const names[] = {
        [PURPOSE_PRACTICE] = "practice", [PURPOSE_TRIAL] = "trial",     [PURPOSE_ENTRY] = "entry",
        [PURPOSE_FINAL] = "final",       [PURPOSE_REJUDGE] = "rejudge", [PURPOSE_SITE] = "site"};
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
    int64_t factor = 0;
    if (!limit_factor_read(db, user_id, &factor, err) ||
        !query_row(
            db,
            SQL("SELECT count(*) AS jobs, sum(user_id = ?) AS own FROM queue WHERE class = ?",
                INTEGER(user_id), INTEGER(class)),
            &row, err)) {
        return false;
    }
    if (json_integer(row, "own") >= QUEUE_MAX_JOBS_EACH * factor) {
        return error_set(err, ERROR_TOO_MANY,
                         "you have %" PRId64 " unfinished submissions: wait for one, or cancel one",
                         QUEUE_MAX_JOBS_EACH * factor);
    }
    return json_integer(row, "jobs") < QUEUE_MAX_JOBS ||
           error_set(err, ERROR_TOO_MANY, "the queue is full, with %d submissions", QUEUE_MAX_JOBS);
}

bool queue_note_languages(struct db *db, int64_t id, struct error *err)
{
    AUTO_JSON cJSON *all = languages_to_json(LANGUAGES_ALL);
    AUTO_FREE char *names = json_print(all);
    return query_run(
        db,
        SQL("UPDATE queue SET languages = needed FROM (SELECT 1 | sum(1 << key) AS needed"
            " FROM json_each(?2) WHERE value IN (SELECT language FROM submissions WHERE id IN"
            "  (SELECT ?1 UNION SELECT value FROM submission_texts, json_each(options, "
            "'$.attempts')"
            "   WHERE submission_id = ?1))) WHERE submission_id = ?1 AND languages <> needed",
            INTEGER(id), TEXT(names)),
        err);
}

bool queue_list_site_jobs_by_need(struct db *db, cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL("SELECT submission_id AS id, device, languages FROM queue"
                          " INDEXED BY queue_by_person"
                          " WHERE class = ? AND user_id = 0 AND NOT running AND languages <> 1",
                          INTEGER(CLASS_RERUN)),
                      into, "jobs", err);
}

static bool join_queue(struct db *db, int64_t id, enum queue_class class,
                       const struct new_submission *submission, struct error *err)
{
    bool rerun = class == CLASS_RERUN;
    bool anywhere = !rerun && job_kind_named(submission->kind)->on_emulator;
    return query_run(db,
                     SQL("INSERT INTO submission_texts VALUES (?, ?, NULL, ?)", INTEGER(id),
                         TEXT(submission->options), TEXT(submission->source)),
                     err) &&
           query_run(db,
                     SQL("INSERT INTO queue (submission_id, user_id, class, tier, due_ms, device)"
                         " SELECT ?1, new.user_id, ?2, ?2, ?3,"
                         " iif(?5, '', coalesce(events.device, ?4))"
                         " FROM submissions AS new"
                         " LEFT JOIN entrants ON entrants.id = entrant_id"
                         " LEFT JOIN events ON events.id = event_id WHERE new.id = ?1",
                         INTEGER(id), INTEGER(class), INTEGER(rerun ? 0 : INT64_MAX),
                         TEXT(submission->device), INTEGER(anywhere)),
                     err) &&
           queue_note_languages(db, id, err) &&
           (rerun || fair_share_order(db, submission->user_id, submission->created_ms, err));
}

static enum queue_class class_of(const struct new_submission *submission)
{
    if (submission->purpose == PURPOSE_SITE) {
        return CLASS_RERUN;
    }
    return submission->purpose == PURPOSE_ENTRY ? CLASS_ENTRY : CLASS_PRACTICE;
}

bool queue_add(struct db *db, const struct new_submission *submission, int64_t *id,
               struct error *err)
{
    const struct query *insert =
        SQL("INSERT INTO submissions (user_id, kind, problem, created_ms, idempotency_key,"
            " request_hash, purpose, entrant_id, automatic, language, copy_of)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?, ?, ?) RETURNING id",
            INTEGER(submission->user_id), TEXT(submission->kind), TEXT(submission->problem),
            INTEGER(submission->created_ms), TEXT(submission->idempotency_key),
            TEXT(submission->request_hash), TEXT(purpose_name(submission->purpose)),
            INTEGER(submission->entrant_id), INTEGER(submission->automatic),
            TEXT(language_names[submission->language]), TEXT(submission->copy_of));
    enum queue_class class = class_of(submission);
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) &&
           (submission->automatic || check_room(db, submission->user_id, class, err)) &&
           query_integer(db, insert, id, err) && join_queue(db, *id, class, submission, err) &&
           txn_commit(&txn, err);
}

bool queue_add_rerun(struct db *db, int64_t original_id, enum purpose purpose, int64_t now_ms,
                     struct error *err)
{
    const struct query *insert =
        SQL("INSERT INTO submissions (user_id, kind, problem, entrant_id, original_id, purpose,"
            " created_ms, language, copy_of)"
            " SELECT user_id, kind, problem, entrant_id, id, ?, ?, language, copy_of"
            " FROM submissions WHERE id = ? RETURNING id",
            TEXT(purpose_name(purpose)), INTEGER(now_ms), INTEGER(original_id));
    int64_t id = 0;
    struct new_submission texts = {.options = "{}", .source = ""};
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && query_integer(db, insert, &id, err) &&
           join_queue(db, id, CLASS_RERUN, &texts, err) && txn_commit(&txn, err);
}

static void add_source(void *context, sqlite3_stmt *row)
{
    struct job *job = context;
    const char **place = job->has_rivals ? ITEMS_ADD(&job->rivals) : &job->source;
    int language =
        names_find(language_names, LANGUAGE_COUNT, (const char *)sqlite3_column_text(row, 1));
    *(job->has_rivals ? ITEMS_ADD(&job->rival_languages) : &job->language) =
        language < 0 ? LANGUAGE_CUDA : (enum language)language;
    free((char *)*place);
    *place = string_copy((const char *)sqlite3_column_text(row, 0));
    job->has_rivals = true;
}

// A comparison names its `attempts`. Their sources are never copied into a job that waits, so that
// deleting an account leaves none behind.
static bool read_job(struct db *db, int64_t id, struct job *job, struct error *err)
{
    const struct query *options = SQL(
        "SELECT options AS \":json\" FROM submission_texts WHERE submission_id = ?", INTEGER(id));
    const struct query *members = SQL(
        "SELECT kind, problem, language, source,"
        " (SELECT 1 FROM entrants JOIN events ON events.id = event_id"
        "  WHERE entrants.id = entrant_id AND scoring = 'groups' AND submissions.kind = 'submit')"
        " AS \"every_case:bool\" FROM submissions"
        " JOIN submission_texts ON submission_id = coalesce(original_id, id)"
        " WHERE id = ?",
        INTEGER(id));
    const struct query *attempts =
        SQL("SELECT coalesce(attempt.source, ''),"
            " coalesce((SELECT language FROM submissions WHERE submissions.id = value), '')"
            " FROM submission_texts AS own,"
            " json_each(own.options, '$.attempts')"
            " LEFT JOIN submission_texts AS attempt ON attempt.submission_id = value"
            " WHERE own.submission_id = ? ORDER BY key",
            INTEGER(id));
    AUTO_JSON cJSON *stored = NULL;
    return query_row(db, options, &stored, err) && query_members(db, members, stored, err) &&
           job_from_json(stored, job, err) &&
           (!json_member(stored, "attempts") || query_each(db, attempts, add_source, job, err));
}

// A pin is a row's `device` and `languages`.
static void add_pin(cJSON *pins, const char *device, unsigned languages)
{
    AUTO_JSON cJSON *pin = cJSON_CreateArray();
    cJSON_AddItemToArray(pin, device ? cJSON_CreateString(device) : cJSON_CreateNull());
    cJSON_AddItemToArray(pin, cJSON_CreateNumber(languages));
    for (const cJSON *earlier = pins->child; earlier; earlier = earlier->next) {
        if (cJSON_Compare(earlier, pin, true)) {
            return;
        }
    }
    cJSON_AddItemToArray(pins, TAKE(pin));
}

void queue_pins_add(cJSON *pins, const char *device, unsigned languages, bool unpinned)
{
    for (unsigned needed = 1; needed <= languages; needed++) {
        if ((needed & LANGUAGE_BIT(LANGUAGE_CUDA)) && !(needed & ~languages)) {
            add_pin(pins, device, needed);
            add_pin(pins, "", needed);
            add_pin(pins, unpinned ? NULL : device, needed);
        }
    }
}

static struct lease read_lease(const cJSON *row)
{
    const char *device = json_string_or(row, "device", NULL);
    struct lease lease = {.submission_id = json_integer(row, "submission_id"),
                          .attempt = json_integer(row, "attempt"),
                          .user_id = json_integer(row, "user_id"),
                          .created_ms = json_integer(row, "created_ms"),
                          .faults = json_integer(row, "faults"),
                          .languages = (unsigned)json_integer(row, "languages"),
                          .for_event = json_integer(row, "for_event"),
                          .charged = json_integer(row, "class") != CLASS_RERUN,
                          .alone = json_integer(row, "alone"),
                          .anywhere = device && !*device};
    snprintf(lease.device, sizeof lease.device, "%s", device ? device : "");
    return lease;
}

bool queue_take(struct db *db, struct queue_room room, struct lease *lease, struct job *job,
                struct error *err)
{
    AUTO_FREE char *pins = room.pins ? json_print(room.pins) : string_copy("[[null,1]]");
    // The first for each pin is one step in the index.
    const struct query *take = SQL(
        "UPDATE queue SET running = 1, attempt = attempt + 1 WHERE submission_id ="
        " (SELECT submission_id FROM json_each(?) CROSS JOIN queue ON submission_id ="
        "   (SELECT submission_id FROM queue INDEXED BY queue_in_order"
        "    WHERE running = 0 AND device IS value ->> 0 AND languages = value ->> 1"
        "    AND NOT (? AND user_id = 0)"
        "    ORDER BY" ORDER "LIMIT 1)"
        "  ORDER BY" ORDER "LIMIT 1)"
        " RETURNING submission_id, attempt, user_id, class, faults, alone, device, languages,"
        " EXISTS (SELECT 1 FROM submissions WHERE id = submission_id AND entrant_id) AS for_event,"
        " (SELECT created_ms FROM submissions WHERE id = submission_id) AS created_ms",
        TEXT(pins), INTEGER(room.only_people));
    AUTO_ROLLBACK struct txn txn = {0};
    AUTO_JSON cJSON *row = NULL;
    if (!txn_begin(db, &txn, err) || !fair_share_promote(db, room.now_ms, err) ||
        !query_row(db, take, &row, err) ||
        (row && !read_job(db, json_integer(row, "submission_id"), job, err)) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    *lease = read_lease(row);
    return true;
}

static bool confirm_lease(struct db *db, const struct lease *lease, struct error *err)
{
    return query_changed(db) ||
           error_set(err, ERROR_CONFLICT, "submission %" PRId64 " is finished or in other hands",
                     lease->submission_id);
}

// The author's later jobs move up: here if this one never ran, and otherwise with its charge.
static bool leave_queue(struct db *db, const struct lease *lease, int64_t now_ms, struct error *err)
{
    int64_t user_id = 0;
    return query_integer(db,
                         SQL("DELETE FROM queue" LEASE_HOLDS "RETURNING user_id",
                             INTEGER(lease->submission_id), INTEGER(lease->attempt)),
                         &user_id, err) &&
           confirm_lease(db, lease, err) &&
           (lease->attempt || fair_share_order(db, user_id, now_ms, err));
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
    return txn_begin(db, &txn, err) && leave_queue(db, lease, outcome->finished_ms, err) &&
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
           (!outcome->report ||
            profile_report_store(db, lease->submission_id, outcome->report, err)) &&
           txn_commit(&txn, err);
}

bool queue_put_back(struct db *db, const struct lease *lease, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE queue SET running = 0, faults = ?, alone = ?" LEASE_HOLDS,
                         INTEGER(lease->faults), INTEGER(lease->alone),
                         INTEGER(lease->submission_id), INTEGER(lease->attempt)),
                     err) &&
           confirm_lease(db, lease, err);
}

bool queue_mark_cancelled(struct db *db, const struct lease *lease, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE queue SET cancelled = 1" LEASE_HOLDS,
                         INTEGER(lease->submission_id), INTEGER(lease->attempt)),
                     err);
}

bool queue_recover(struct db *db, cJSON *into, struct error *err)
{
    return query_run(db, SQL("UPDATE queue SET running = 0 WHERE running = 1"), err) &&
           query_list(db, SQL("SELECT submission_id AS \":number\" FROM queue WHERE cancelled"),
                      into, "cancelled", err);
}

bool queue_count_waiting(struct db *db, int64_t *count, struct error *err)
{
    return query_integer(db, SQL("SELECT count(*) FROM queue WHERE running = 0"), count, err);
}

bool queue_position(struct db *db, int64_t id, int64_t *position, struct error *err)
{
    return query_integer(db,
                         SQL("SELECT (SELECT count(*) FROM queue WHERE running = 0 AND (" ORDER ")"
                             "  <= (own.tier, own.due_ms, own.submission_id))"
                             " FROM queue AS own WHERE submission_id = ? AND running = 0",
                             INTEGER(id)),
                         position, err);
}

int queue_compare_places(const void *a, const void *b)
{
    int64_t first = ((const struct queue_place *)a)->submission_id;
    int64_t second = ((const struct queue_place *)b)->submission_id;
    return (first > second) - (first < second);
}

static void add_place(void *context, sqlite3_stmt *row)
{
    struct buffer *places = context;
    struct queue_place place = {sqlite3_column_int64(row, 0),
                                (int64_t)(places->bytes / sizeof place) + 1};
    buffer_append(places, &place, sizeof place);
}

bool queue_places(struct db *db, struct queue_place **places, size_t *count, struct error *err)
{
    AUTO_BUFFER struct buffer found = {0};
    if (!query_each(db,
                    SQL("SELECT submission_id FROM queue WHERE running = 0 AND tier < ?"
                        " ORDER BY" ORDER,
                        INTEGER(CLASS_RERUN)),
                    add_place, &found, err)) {
        return false;
    }
    *count = found.bytes / sizeof **places;
    *places = (void *)buffer_take(&found);
    qsort(*places, *count, sizeof **places, queue_compare_places);
    return true;
}
