#include "server/dispatch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "db/settings.h"
#include "server/result.h"

#define MAX_RETRIES 2
#define BACKOFF_FIRST_MS 100
#define BACKOFF_MAX_MS 30000
#define START_LIMIT_MS (5 * 60 * 1000)
#define STOP_GRACE_MS 3000
#define DATABASE_RETRY_MS 1000
#define OUTPUT_KEPT_BYTES MIB

static void job_clear(struct running_job *job)
{
    cJSON_Delete(job->message);
    cJSON_Delete(job->result);
    buffer_free(&job->output);
    *job = (struct running_job){.output.limit_bytes = OUTPUT_KEPT_BYTES};
}

static bool worker_has_job(const struct dispatch *dispatch)
{
    return dispatch->job.lease.submission_id && !dispatch->job.result;
}

static void database_failed(struct dispatch *dispatch, const struct error *err)
{
    log_error("the queue is held up: %s", err->message);
    dispatch->database_retry_ms = clock_monotonic_ms() + DATABASE_RETRY_MS;
}

void dispatch_queue_changed(struct dispatch *dispatch)
{
    struct queue_place *places = NULL;
    size_t count = 0;
    struct error err = {0};
    if (!queue_places(dispatch->db, &places, &count, &err)) {
        database_failed(dispatch, &err);
        return;
    }
    free(dispatch->places);
    dispatch->places = places;
    dispatch->place_count = count;
    dispatch->on_change(dispatch->context);
}

static void give_up_job(struct dispatch *dispatch, const char *reason)
{
    AUTO_FREE char *message = string_format(
        "The judge failed: %s.\nThis does not count against you. Please submit again.", reason);
    dispatch->job.result = result_new(VERDICT_JUDGE_ERROR, message);
}

// Ends the worker, whose reason is in dispatch->trouble.
static void go_down(struct dispatch *dispatch)
{
    int status = worker_stop(&dispatch->worker, 0);
    if (dispatch->trouble.kind == ERROR_NOT_FOUND) {
        bool killed = WIFSIGNALED(status);
        error_format(&dispatch->trouble, ERROR_SYSTEM, "the worker ended with %s %d",
                     killed ? "signal" : "exit status",
                     killed ? WTERMSIG(status) : WEXITSTATUS(status));
    }
    if (dispatch->ready) {
        log_error("the judge is down, and restarts in %" PRId64 " ms: %s", dispatch->backoff_ms,
                  dispatch->trouble.message);
    }
    if (worker_has_job(dispatch)) {
        give_up_job(dispatch, dispatch->trouble.message);
    }
    dispatch->state = JUDGE_DOWN;
    dispatch->deadline_ms = clock_monotonic_ms() + dispatch->backoff_ms;
    dispatch->backoff_ms =
        2 * dispatch->backoff_ms < BACKOFF_MAX_MS ? 2 * dispatch->backoff_ms : BACKOFF_MAX_MS;
}

static void start_worker(struct dispatch *dispatch)
{
    dispatch->state = JUDGE_STARTING;
    dispatch->deadline_ms = clock_monotonic_ms() + START_LIMIT_MS;
    if (!worker_start(&dispatch->worker, dispatch->settings->worker_command, &dispatch->trouble)) {
        go_down(dispatch);
    }
}

static bool take_ready(struct dispatch *dispatch, const cJSON *message, struct error *err)
{
    const char *device = NULL;
    const char *toolchain = NULL;
    if (!json_get_string(message, "device", &device, err) ||
        !json_get_string(message, "toolchain", &toolchain, err) ||
        !settings_set_device(dispatch->db, device, toolchain, err)) {
        return error_prefix(err, "cannot take the worker's `ready`");
    }
    log_info("judging on %s with %s", device, toolchain);
    if (json_string_or(message, "notice", NULL)) {
        log_warning("%s", json_string_or(message, "notice", ""));
    }
    cJSON_Delete(dispatch->ready);
    dispatch->ready = cJSON_Duplicate(message, true);
    dispatch->state = JUDGE_UP;
    dispatch->deadline_ms = INT64_MAX;
    return true;
}

static void take_result(struct dispatch *dispatch, const cJSON *message)
{
    AUTO_JSON cJSON *result = cJSON_Duplicate(json_member(message, "result"), true);
    struct error err = {0};
    if (result_admit(result, dispatch->job.message, &err)) {
        dispatch->job.result = TAKE(result);
    } else {
        error_format_prefix(&err, "its result was refused");
        give_up_job(dispatch, err.message);
    }
    dispatch->deadline_ms = INT64_MAX;
    dispatch->backoff_ms = BACKOFF_FIRST_MS;
}

static int64_t count_in(const cJSON *message, const char *key)
{
    double count = json_number_or(message, key, 0);
    return count > 0 && count < INT32_MAX ? (int64_t)count : 0;
}

static bool take_message(struct dispatch *dispatch, const cJSON *message, struct error *err)
{
    struct running_job *job = &dispatch->job;
    const char *type = json_string_or(message, "type", "");
    if (strcmp(type, "failed") == 0) {
        return error_set(err, ERROR_SYSTEM, "%s", json_string_or(message, "message", "it failed"));
    }
    if (strcmp(type, "ready") == 0 && dispatch->state == JUDGE_STARTING) {
        return take_ready(dispatch, message, err);
    }
    if (!worker_has_job(dispatch) ||
        json_number_or(message, "id", 0) != (double)job->lease.submission_id) {
        return error_set(err, ERROR_SYSTEM, "the worker sent `%s` for a job that it lacks", type);
    }
    dispatch->deadline_ms = clock_monotonic_ms() + dispatch->settings->worker_silence_limit_ms;
    if (strcmp(type, "result") == 0) {
        take_result(dispatch, message);
    } else if (strcmp(type, "output") == 0) {
        buffer_puts(&job->output, json_string_or(message, "text", ""));
    } else if (strcmp(type, "progress") == 0) {
        job->live =
            (struct live){.done = count_in(message, "done"), .total = count_in(message, "total")};
        snprintf(job->live.stage, sizeof job->live.stage, "%s",
                 json_string_or(message, "stage", ""));
    }
    dispatch->on_change(dispatch->context);
    return true;
}

static bool hear_worker(struct dispatch *dispatch, short events, struct error *err)
{
    if (!worker_transfer(&dispatch->worker, events, err)) {
        // A worker that dies with input unread resets the socket instead of closing it.
        err->kind = events & POLLHUP ? ERROR_NOT_FOUND : err->kind;
        return false;
    }
    for (;;) {
        AUTO_JSON cJSON *message = NULL;
        if (!json_line_take(&dispatch->worker.incoming, &message, err)) {
            return error_prefix(err, "cannot read the worker's message");
        }
        if (!message) {
            break;
        }
        if (!take_message(dispatch, message, err)) {
            return false;
        }
    }
    return events || clock_monotonic_ms() < dispatch->deadline_ms ||
           error_set(err, ERROR_SYSTEM, "the worker has stopped answering");
}

static bool record(struct dispatch *dispatch, const struct lease *lease, const cJSON *result,
                   struct error *err)
{
    if (!result_record(dispatch->db, lease, result, dispatch->settings->now_ms(), err)) {
        return false;
    }
    // Anybody may read these counts, and could follow a frozen contest by them.
    dispatch->verdicts[result_verdict(result)] +=
        !lease->for_event && (lease->user_id || !lease->attempt);
    return true;
}

static bool record_cancelled(struct dispatch *dispatch, const struct lease *lease,
                             struct error *err)
{
    AUTO_JSON cJSON *result = result_new(VERDICT_CANCELLED, "Cancelled before it was judged.");
    return record(dispatch, lease, result, err);
}

static bool settle_job(struct dispatch *dispatch, struct error *err)
{
    struct running_job *job = &dispatch->job;
    if (result_verdict(job->result) != VERDICT_JUDGE_ERROR) {
        return record(dispatch, &job->lease, job->result, err);
    }
    log_warning("submission %" PRId64 ", attempt %" PRId64 ": %s", job->lease.submission_id,
                job->lease.attempt, json_string_or(job->result, "message", "judge_error"));
    if (job->cancelled) {
        return record_cancelled(dispatch, &job->lease, err);
    }
    if (job->lease.faults >= MAX_RETRIES) {
        return record(dispatch, &job->lease, job->result, err);
    }
    dispatch->retries++;
    job->lease.faults++;
    return queue_put_back(dispatch->db, &job->lease, err);
}

static bool advance_queue(struct dispatch *dispatch, struct error *err)
{
    struct running_job *job = &dispatch->job;
    if (job->result) {
        // A conflict means that its author has deleted it.
        if (!settle_job(dispatch, err) && err->kind != ERROR_CONFLICT) {
            return false;
        }
        job_clear(job);
        dispatch_queue_changed(dispatch);
    }
    if (dispatch->state != JUDGE_UP || job->message || !dispatch->place_count) {
        return true;
    }
    AUTO_JSON cJSON *devices = cJSON_CreateArray();
    json_append_format(devices, "%s", json_string_or(dispatch->ready, "device", ""));
    if (!queue_take(dispatch->db, (struct queue_room){devices, true}, &job->lease, &job->message,
                    err)) {
        return false;
    }
    if (job->message) {
        worker_send(&dispatch->worker, job->message);
        dispatch->deadline_ms = clock_monotonic_ms() + dispatch->settings->worker_silence_limit_ms;
        dispatch_queue_changed(dispatch);
    }
    return true;
}

bool dispatch_turn(struct dispatch *dispatch, short events, struct error *err)
{
    if (dispatch->state != JUDGE_DOWN && !hear_worker(dispatch, events, &dispatch->trouble)) {
        go_down(dispatch);
    }
    if (dispatch->state == JUDGE_DOWN && !dispatch->ready) {
        return error_set(err, ERROR_SYSTEM, "cannot start a judge: %s", dispatch->trouble.message);
    }
    int64_t now_ms = clock_monotonic_ms();
    if (dispatch->state == JUDGE_DOWN && now_ms >= dispatch->deadline_ms) {
        dispatch->restarts++;
        start_worker(dispatch);
    }
    if (dispatch->database_retry_ms && now_ms >= dispatch->database_retry_ms) {
        dispatch->database_retry_ms = 0;
        dispatch_queue_changed(dispatch);
    }
    struct error passing = {0};
    if (!dispatch->database_retry_ms && !advance_queue(dispatch, &passing)) {
        database_failed(dispatch, &passing);
    }
    return true;
}

int64_t dispatch_deadline_ms(const struct dispatch *dispatch)
{
    int64_t retry_ms = dispatch->database_retry_ms;
    return retry_ms && retry_ms < dispatch->deadline_ms ? retry_ms : dispatch->deadline_ms;
}

bool dispatch_start(struct dispatch *dispatch, struct db *db,
                    const struct server_settings *settings, void (*on_change)(void *),
                    void *context, struct error *err)
{
    *dispatch = (struct dispatch){.db = db,
                                  .settings = settings,
                                  .on_change = on_change,
                                  .context = context,
                                  .backoff_ms = BACKOFF_FIRST_MS};
    job_clear(&dispatch->job);
    AUTO_JSON cJSON *recovered = cJSON_CreateObject();
    if (!queue_recover(db, recovered, err)) {
        return false;
    }
    dispatch_queue_changed(dispatch);
    start_worker(dispatch);
    return true;
}

static void send_cancel(struct dispatch *dispatch)
{
    AUTO_JSON cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "type", "cancel");
    cJSON_AddNumberToObject(message, "id", (double)dispatch->job.lease.submission_id);
    if (worker_has_job(dispatch) && !dispatch->job.cancelled) {
        worker_send(&dispatch->worker, message);
    }
    dispatch->job.cancelled = true;
}

void dispatch_stop(struct dispatch *dispatch)
{
    send_cancel(dispatch);
    worker_stop(&dispatch->worker, STOP_GRACE_MS);
    job_clear(&dispatch->job);
    cJSON_Delete(TAKE(dispatch->ready));
    free(TAKE(dispatch->places));
}

bool dispatch_cancel(struct dispatch *dispatch, int64_t id, struct error *err)
{
    if (id == dispatch->job.lease.submission_id) {
        send_cancel(dispatch);
        return true;
    }
    if (!record_cancelled(dispatch, &(struct lease){.submission_id = id}, err)) {
        return err->kind == ERROR_CONFLICT;
    }
    dispatch_queue_changed(dispatch);
    return true;
}

void dispatch_forget_user(struct dispatch *dispatch, int64_t user_id)
{
    if (dispatch->job.lease.user_id == user_id) {
        send_cancel(dispatch);
    }
    dispatch_queue_changed(dispatch);
}

static int compare_place(const void *id, const void *place)
{
    int64_t wanted = *(const int64_t *)id;
    int64_t found = ((const struct queue_place *)place)->submission_id;
    return (wanted > found) - (wanted < found);
}

bool dispatch_live(const struct dispatch *dispatch, int64_t id, struct live *live)
{
    if (id == dispatch->job.lease.submission_id) {
        *live = dispatch->job.live;
        return true;
    }
    const struct queue_place *place =
        dispatch->place_count
            ? bsearch(&id, dispatch->places, dispatch->place_count, sizeof *place, compare_place)
            : NULL;
    *live = (struct live){.queue_position = place ? place->position : 0};
    return place != NULL;
}

void dispatch_describe(const struct dispatch *dispatch, bool in_full, cJSON *into)
{
    int64_t held = dispatch->job.lease.submission_id;
    const char *states[] = {
        [JUDGE_DOWN] = "down", [JUDGE_STARTING] = "starting", [JUDGE_UP] = held ? "busy" : "idle"};
    cJSON *judge = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_AddArrayToObject(into, "judges"), judge);
    cJSON_AddStringToObject(judge, "state", states[dispatch->state]);
    const char *const told[] = {"backend", "device", "toolchain", "notice"};
    for (size_t i = 0; i < ARRAY_COUNT(told); i++) {
        cJSON_AddItemToObject(judge, told[i],
                              cJSON_Duplicate(json_member(dispatch->ready, told[i]), false));
    }
    if (!in_full) {
        return;
    }
    cJSON_AddNumberToObject(judge, "restarts", (double)dispatch->restarts);
    if (held) {
        cJSON_AddNumberToObject(judge, "submission", (double)held);
    }
    if (dispatch->state != JUDGE_UP && dispatch->trouble.kind != ERROR_NONE) {
        json_add_text(judge, "message", dispatch->trouble.message);
    }
}
