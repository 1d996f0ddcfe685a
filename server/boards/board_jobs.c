#include "server/boards/board_jobs.h"

#include <inttypes.h>
#include <string.h>

#include "base/log.h"
#include "db/par.h"
#include "server/boards/carry_over.h"

struct board_key board_key_of(const struct result *result, const struct lease *lease)
{
    bool emulated = strcmp(result->backend ?: "", "emulator") == 0;
    int64_t cost_model = result->cost ? result->cost->model : lease->cost_model;
    return (struct board_key){result->problem, result->problem_version, result->backend,
                              result->device,  result->toolchain,       emulated ? cost_model : 0};
}

bool board_jobs_compare(struct db *db, const struct board *board, int64_t now_ms, int64_t *retry_ms,
                        struct error *err)
{
    struct board_job job;
    struct line_up line_up;
    if (!board_job_read(db, board->id, TASK_COMPARE, &job, err)) {
        return false;
    }
    if (job.running || now_ms < job.retry_ms) {
        *retry_ms = job.running ? *retry_ms : job.retry_ms;
        return true;
    }
    if (!confirm_plan(db, board, job.failures, &line_up, err)) {
        return false;
    }
    return line_up.count ? board_job_queue(db, board, TASK_COMPARE, &line_up, now_ms, err)
                         : !job.id || board_job_end(db, job.id, false, now_ms, err);
}

static bool settle_baseline(struct db *db, int64_t board_id, const struct result *result,
                            bool *usable, struct error *err)
{
    const struct result_library *library = result->baseline;
    *usable =
        result->verdict == VERDICT_ACCEPTED && library && *library->name && result->time_us > 0;
    return !*usable || board_set_baseline(db, board_id, library->name, library->version ?: "",
                                          result->time_us, err);
}

static bool settle_solution(struct db *db, const struct finished_job *job,
                            const struct result *result, bool *usable, struct error *err)
{
    *usable = result->ranked && (result->cost || result->time_us > 0);
    return !*usable ||
           par_record(db, job->board_id, board_task_name(job->task), job->hash, result, err);
}

static bool settle(struct db *db, int64_t job_id, const struct finished_job *job,
                   const struct result *result, bool *usable, struct error *err)
{
    switch (job->task) {
    case TASK_COMPARE:
        return confirm_settle(db, job_id, &job->line_up, result, usable, err);
    case TASK_BASELINE:
        return settle_baseline(db, job->board_id, result, usable, err);
    default:
        return settle_solution(db, job, result, usable, err);
    }
}

bool board_jobs_settle(struct db *db, int64_t job_id, const struct board_key *judged,
                       const struct result *result, int64_t now_ms, struct error *err)
{
    struct finished_job job;
    if (!board_job_identify(db, job_id, judged, &job, err)) {
        return false;
    }
    if (!job.board_id) {
        bool carries = false;
        return carry_over_owns_job(db, job_id, &carries, err) &&
               (!carries || carry_over_settle(db, job_id, judged, result, now_ms, err));
    }
    // A solution is cancelled whenever a person needs its judge, which is no failure.
    bool dropped = job.outdated || (job.task >= TASK_PLAIN && result->verdict == VERDICT_CANCELLED);
    bool usable = dropped;
    if (job.on_its_board && !dropped && !settle(db, job_id, &job, result, &usable, err)) {
        return false;
    }
    // A comparison's message may quote somebody's source.
    if (!usable) {
        log_warning("the %s job of board %" PRId64 " measured nothing, and is tried again later: %s",
                    board_task_name(job.task), job.board_id,
                    job.task == TASK_COMPARE ? verdict_name(result->verdict)
                                             : result->message ?: "");
    }
    return board_job_end(db, job_id, !usable, now_ms, err);
}
