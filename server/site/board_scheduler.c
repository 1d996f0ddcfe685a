#include "server/site/board_scheduler.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/log.h"
#include "server/boards/board_jobs.h"
#include "server/site/site.h"

#define TURN_MS 1000

static bool want_baseline(struct site *site, const struct board *board, int64_t now_ms,
                          int64_t *retry_ms, struct error *err)
{
    const struct problem *problem =
        catalogue_find(&site->catalogue, json_string_or(board->facts, "problem", ""));
    struct board_job job;
    if (!problem || !problem->baseline || json_member(board->facts, "baseline")) {
        return true;
    }
    if (!board_job_read(site->db, board->id, JOB_BASELINE, &job, err)) {
        return false;
    }
    if (job.id || now_ms < job.retry_ms) {
        *retry_ms = job.id || (*retry_ms && *retry_ms < job.retry_ms) ? *retry_ms : job.retry_ms;
        return true;
    }
    return board_job_queue(site->db, board, JOB_BASELINE, &(struct line_up){0}, now_ms, err);
}

static bool has_judge(const struct dispatch *dispatch, const struct board *board)
{
    return dispatch_has_judge(dispatch, json_string_or(board->facts, "device", ""),
                              json_string_or(board->facts, "toolchain", ""));
}

static void tend(struct site *site, struct board *board, int64_t now_ms)
{
    bool served = !site->settings->without_board_jobs && board->timed && board->current &&
                  has_judge(&site->dispatch, board);
    if (served != board->served) {
        reply_cache_clear(&site->replies);
        board->served = served;
        board->examined = false;
    }
    if (!served || (board->examined && (!board->retry_ms || now_ms < board->retry_ms))) {
        return;
    }
    board->examined = true;
    board->retry_ms = 0;
    struct error err = {0};
    if (!board_jobs_compare(site->db, board, now_ms, &board->retry_ms, &err) ||
        !want_baseline(site, board, now_ms, &board->retry_ms, &err)) {
        log_error("cannot queue the jobs of board %" PRId64 ": %s", board->id, err.message);
        board->retry_ms = now_ms + MINUTE_MS;
    }
}

// Grows with whatever may call for a job: the boards, and the judges that are up.
static int64_t change_count(const struct site *site)
{
    return db_change_count(site->db) + site->dispatch.registry.tallies;
}

void board_scheduler_turn(struct site *site)
{
    housekeeping_turn(site);
    struct board_scheduler *scheduler = &site->scheduler;
    int64_t now_ms = site->settings->now_ms();
    int64_t changes = change_count(site);
    if (changes == scheduler->changes && imaxabs(now_ms - scheduler->turned_ms) < TURN_MS) {
        return;
    }
    scheduler->changes = changes;
    scheduler->turned_ms = now_ms;
    struct board_index *index = NULL;
    struct error err = {0};
    if (!board_index_read(site->db, &index, &err)) {
        log_error("cannot read the boards: %s", err.message);
        return;
    }
    for (size_t i = 0; i < index->count; i++) {
        tend(site, index->boards[i], now_ms);
    }
    if (changes != change_count(site)) {
        dispatch_queue_changed(&site->dispatch);
    }
}

int64_t board_scheduler_deadline_ms(const struct site *site)
{
    return site->scheduler.changes == change_count(site) ? housekeeping_deadline_ms(site) : 0;
}

bool board_scheduler_start(struct site *site, struct error *err)
{
    struct board_index *index = NULL;
    return board_jobs_forgive(site->db, err) && board_index_read(site->db, &index, err);
}
