#include "server/dispatch/recording.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "protocol/attachment.h"
#include "server/boards/board_jobs.h"

cJSON *result_new(enum verdict verdict, const char *message)
{
    cJSON *result = cJSON_CreateObject();
    cJSON_AddStringToObject(result, "verdict", verdict_name(verdict));
    json_add_text(result, "message", message);
    return result;
}

static bool read_board(const cJSON *result, struct board_key *board, struct error *err)
{
    return json_get_string(result, "problem", &board->problem, err) &&
           json_get_string(result, "problem_version", &board->problem_version, err) &&
           json_get_string(result, "backend", &board->backend, err) &&
           json_get_string(result, "device", &board->device, err) &&
           json_get_string(result, "toolchain", &board->toolchain, err);
}

static bool check_rankable(const cJSON *result, const cJSON *job, struct error *err)
{
    struct board_key board;
    if (!read_board(result, &board, err)) {
        return false;
    }
    if (strcmp(board.problem, json_string_or(job, "problem", "")) != 0) {
        return error_set(err, ERROR_INVALID, "it is for another problem, %s", board.problem);
    }
    double time_us = json_number_or(result, "time_us", 0);
    return strcmp(board.backend, "emulator") == 0 || (time_us > 0 && isfinite(time_us)) ||
           error_set(err, ERROR_INVALID, "it is ranked, but has no time");
}

static bool has_cost(const cJSON *result)
{
    const cJSON *cost = json_member(result, "cost");
    double units = json_number_or(cost, "units", 0);
    int64_t model = 0;
    return units > 0 && isfinite(units) &&
           json_get_integer(cost, "model", 1, INT32_MAX, &model, &(struct error){0});
}

bool result_admit(cJSON *result, const cJSON *job, struct error *err)
{
    enum verdict verdict = VERDICT_JUDGE_ERROR;
    if (!verdict_parse(json_string_or(result, "verdict", ""), &verdict)) {
        return error_set(err, ERROR_INVALID, "it has no known verdict");
    }
    bool emulated = strcmp(json_string_or(result, "backend", ""), "emulator") == 0;
    if (!emulated || !has_cost(result)) {
        cJSON_DeleteItemFromObjectCaseSensitive(result, "cost");
    }
    if (emulated) {
        cJSON_DeleteItemFromObjectCaseSensitive(result, "comparison");
        cJSON_DeleteItemFromObjectCaseSensitive(result, "time_us");
        cJSON_DeleteItemFromObjectCaseSensitive(result, "timings");
    }
    if (!json_bool_or(result, "ranked", false)) {
        return true;
    }
    if (verdict != VERDICT_ACCEPTED || strcmp(json_string_or(job, "kind", ""), "submit") != 0) {
        cJSON_DeleteItemFromObjectCaseSensitive(result, "ranked");
        return true;
    }
    return check_rankable(result, job, err);
}

enum verdict result_verdict(const cJSON *result)
{
    enum verdict verdict = VERDICT_JUDGE_ERROR;
    BUG_UNLESS(verdict_parse(json_string_or(result, "verdict", ""), &verdict));
    return verdict;
}

// The geometric mean, as time_us is of the medians. 0 unless every timed size has a floor.
static double floor_of(const cJSON *result)
{
    const cJSON *timings = json_member(result, "timings");
    double logs = 0;
    const cJSON *timing = NULL;
    cJSON_ArrayForEach (timing, timings) {
        logs += log(json_number_or(timing, "floor_us", 0));
    }
    int count = cJSON_GetArraySize(timings);
    return count && isfinite(logs) ? exp(logs / count) : 0;
}

static int64_t case_count(const cJSON *result, const char *key, double most)
{
    return (int64_t)fmax(0, fmin(json_number_or(json_member(result, "cases"), key, 0), most));
}

bool result_record(struct db *db, const struct lease *lease, const cJSON *result, int64_t now_ms,
                   struct error *err)
{
    AUTO_JSON cJSON *stored = cJSON_Duplicate(result, true);
    AUTO_JSON cJSON *report = attachment_take(stored);
    cJSON *about = json_member(json_member(stored, "profile"), "report");
    if (cJSON_IsObject(about)) {
        json_add_integer(about, "submission", lease->submission_id);
    }
    AUTO_FREE char *text = json_print(stored);
    bool ranked = json_bool_or(result, "ranked", false);
    struct board_key board = {0};
    bool has_board = read_board(result, &board, &(struct error){0});
    BUG_UNLESS(has_board || !ranked);
    struct outcome outcome = {.verdict = result_verdict(result),
                              .result = text,
                              .report = cJSON_GetStringValue(report),
                              .device = json_string_or(result, "device", NULL),
                              .time_us = json_number_or(result, "time_us", 0),
                              .board = ranked ? &board : NULL,
                              .finished_ms = now_ms,
                              .floor_us = floor_of(result),
                              .total = case_count(result, "total", INT32_MAX)};
    outcome.passed = case_count(result, "passed", (double)outcome.total);
    const cJSON *cost = json_member(result, "cost");
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && queue_finish(db, lease, &outcome, err) &&
           (!ranked || !cost ||
            board_record_cost(db, lease->submission_id, json_integer(cost, "model"),
                              json_number_or(cost, "units", 0), err)) &&
           (lease->user_id ||
            board_jobs_settle(db, lease->submission_id, &board, result, now_ms, err)) &&
           txn_commit(&txn, err);
}
