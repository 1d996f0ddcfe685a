#include "server/upkeep.h"

#include <inttypes.h>
#include <math.h>

#include "base/log.h"
#include "server/confirm.h"
#include "server/limiter.h"
#include "server/result.h"
#include "server/site.h"

#define TURN_MS 1000

bool upkeep_compare(struct db *db, const struct board *board, int64_t now_ms, int64_t *retry_ms,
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
    bool served = !site->settings->without_upkeep && board->timed && board->current &&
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
    if (!upkeep_compare(site->db, board, now_ms, &board->retry_ms, &err) ||
        !want_baseline(site, board, now_ms, &board->retry_ms, &err)) {
        log_error("cannot queue the jobs of board %" PRId64 ": %s", board->id, err.message);
        board->retry_ms = now_ms + MINUTE_MS;
    }
}

// Grows with whatever may call for a job: the boards, and the judges that are up.
static int64_t change_count(const struct site *site)
{
    return db_change_count(site->db) + site->dispatch.roster.tallies;
}

void upkeep_turn(struct site *site)
{
    housekeeping_turn(site);
    struct upkeep *upkeep = &site->upkeep;
    int64_t now_ms = site->settings->now_ms();
    int64_t changes = change_count(site);
    if (changes == upkeep->changes && imaxabs(now_ms - upkeep->turned_ms) < TURN_MS) {
        return;
    }
    upkeep->changes = changes;
    upkeep->turned_ms = now_ms;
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

int64_t upkeep_deadline_ms(const struct site *site)
{
    return site->upkeep.changes == change_count(site) ? housekeeping_deadline_ms(site) : 0;
}

bool upkeep_start(struct site *site, struct error *err)
{
    struct board_index *index = NULL;
    return board_jobs_forgive(site->db, err) && board_index_read(site->db, &index, err);
}

static bool settle_baseline(struct db *db, int64_t board_id, const cJSON *result, bool *usable,
                            struct error *err)
{
    const cJSON *library = json_member(result, "baseline");
    const char *name = json_string_or(library, "name", NULL);
    double time_us = json_number_or(result, "time_us", 0);
    *usable =
        result_verdict(result) == VERDICT_ACCEPTED && name && time_us > 0 && isfinite(time_us);
    return !*usable || board_set_baseline(db, board_id, name,
                                          json_string_or(library, "version", ""), time_us, err);
}

bool upkeep_settle(struct db *db, int64_t job_id, const struct board_key *judged,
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
