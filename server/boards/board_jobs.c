#include "server/boards/board_jobs.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/log.h"

bool board_jobs_compare(struct db *db, const struct board *board, int64_t now_ms, int64_t *retry_ms,
                        struct error *err)
{
    struct board_job job;
    struct line_up line_up;
    if (!board_job_read(db, board->id, JOB_COMPARE, &job, err)) {
        return false;
    }
    if (job.running || now_ms < job.retry_ms) {
        *retry_ms = job.running ? *retry_ms : job.retry_ms;
        return true;
    }
    if (!confirm_plan(db, board, job.failures, &line_up, err)) {
        return false;
    }
    return line_up.count ? board_job_queue(db, board, JOB_COMPARE, &line_up, now_ms, err)
                         : !job.id || board_job_end(db, job.id, false, now_ms, err);
}

static bool settle_baseline(struct db *db, int64_t board_id, const cJSON *result, bool *usable,
                            struct error *err)
{
    const cJSON *library = json_member(result, "baseline");
    const char *name = json_string_or(library, "name", NULL);
    double time_us = json_number_or(result, "time_us", 0);
    *usable = strcmp(json_string_or(result, "verdict", ""), "accepted") == 0 && name &&
              time_us > 0 && isfinite(time_us);
    return !*usable || board_set_baseline(db, board_id, name,
                                          json_string_or(library, "version", ""), time_us, err);
}

bool board_jobs_settle(struct db *db, int64_t job_id, const struct board_key *judged,
                       const cJSON *result, int64_t now_ms, struct error *err)
{
    struct finished_job job;
    if (!board_job_identify(db, job_id, judged, &job, err)) {
        return false;
    }
    if (!job.board_id) {
        return true;
    }
    bool usable = job.outdated;
    if (job.on_its_board && !job.outdated &&
        !(job.kind == JOB_BASELINE
              ? settle_baseline(db, job.board_id, result, &usable, err)
              : confirm_settle(db, job_id, &job.line_up, result, &usable, err))) {
        return false;
    }
    // A comparison's message may quote somebody's source.
    if (!usable) {
        log_warning("the %s job of board %" PRId64 " gave no times, and is tried again later: %s",
                    job_kind_traits(job.kind)->name, job.board_id,
                    json_string_or(result, job.kind == JOB_BASELINE ? "message" : "verdict", ""));
    }
    return board_job_end(db, job_id, !usable, now_ms, err);
}
