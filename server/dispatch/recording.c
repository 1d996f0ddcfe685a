#include "server/dispatch/recording.h"

#include <math.h>
#include <sys/param.h>

#include "db/attempts.h"
#include "db/revisions.h"
#include "server/boards/board_jobs.h"

static bool is_emulated(const struct result *result)
{
    return strcmp(result->backend ?: "", "emulator") == 0;
}

static bool check_rankable(const struct result *result, const struct job *job, struct error *err)
{
    if (!result->problem || !result->problem_version || !result->backend || !result->device ||
        !result->toolchain) {
        return error_set(
            err, ERROR_INVALID,
            "it is ranked, but does not name its problem, version, backend, device and toolchain");
    }
    if (strcmp(result->problem, job->problem_slug ?: "") != 0) {
        return error_set(err, ERROR_INVALID, "it is for another problem, %s", result->problem);
    }
    return is_emulated(result) || result->time_us > 0 ||
           error_set(err, ERROR_INVALID, "it is ranked, but has no time");
}

static bool has_cost(const struct result *result)
{
    const struct result_cost *cost = result->cost;
    return cost && cost->units > 0 && cost->model >= 1 && cost->model <= INT32_MAX;
}

bool result_admit(struct result *result, const struct job *job, struct error *err)
{
    AUTO_RESULT struct result dropped = {0};
    if (!is_emulated(result) || !has_cost(result)) {
        dropped.cost = TAKE(result->cost);
    }
    if (is_emulated(result)) {
        dropped.comparison = TAKE(result->comparison);
        result_drop_times(result);
    }
    if (result->ranked && (result->verdict != VERDICT_ACCEPTED || job->kind != JOB_SUBMIT)) {
        result->ranked = result->has_ranked = false;
    }
    return !result->ranked || check_rankable(result, job, err);
}

// The geometric mean, as time_us is of the medians. 0 unless every timed size has a floor.
static double floor_of(const struct result *result)
{
    double logs = 0;
    FOR_ITEMS (timing, &result->timings) {
        logs += log(timing->floor_us);
    }
    return result->timings.count && isfinite(logs) ? exp(logs / (double)result->timings.count) : 0;
}

// The attachment is stored apart, and the result says where.
static char *print_stored(const struct result *result, int64_t submission_id)
{
    struct result stored = *result;
    struct result_profile profile;
    struct result_profile_report report;
    stored.attachment = NULL;
    if (result->profile && result->profile->report) {
        report = *result->profile->report;
        report.submission = submission_id;
        profile = *result->profile;
        profile.report = &report;
        stored.profile = &profile;
    }
    AUTO_JSON cJSON *json = result_to_json(&stored);
    return json_print(json);
}

bool result_record(struct db *db, const struct lease *lease, const struct result *result,
                   int64_t now_ms, struct error *err)
{
    AUTO_FREE char *text = print_stored(result, lease->submission_id);
    struct board_key board = board_key_of(result, lease);
    struct result_cases cases = result->cases ? *result->cases : (struct result_cases){0};
    int64_t total = MAX(0, MIN(cases.total, INT32_MAX));
    struct outcome outcome = {.verdict = result->verdict,
                              .result = text,
                              .report = result->attachment,
                              .device = result->device,
                              .time_us = result->time_us,
                              .board = result->ranked ? &board : NULL,
                              .finished_ms = now_ms,
                              .floor_us = floor_of(result),
                              .passed = MAX(0, MIN(cases.passed, total)),
                              .total = total};
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && queue_finish(db, lease, &outcome, err) &&
           (!result->ranked || !result->cost ||
            board_record_cost(db, lease->submission_id, result->cost->model, result->cost->units,
                              err)) &&
           (!lease->for_event || (attempt_record(db, lease->submission_id, result, err) &&
                                  entry_join_rejudge(db, lease->submission_id, now_ms, err))) &&
           (lease->user_id ||
            board_jobs_settle(db, lease->submission_id, &board, result, now_ms, err)) &&
           txn_commit(&txn, err);
}
