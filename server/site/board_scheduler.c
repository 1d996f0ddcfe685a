#include "server/site/board_scheduler.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "server/boards/board_jobs.h"
#include "server/boards/carry_over.h"
#include "server/site/par_scheduler.h"
#include "server/site/site.h"

#define TURN_MS 1000
// In a fleet, a toolchain's last host may only be restarting.
#define FLEET_GRACE_MS (10 * MINUTE_MS)
// One to judge and one to follow it. More would only hold up a contest's finals.
#define CARRY_JOBS_PER_JUDGE 2

static bool want_baseline(struct site *site, const struct board *board, int64_t now_ms,
                          int64_t *retry_ms, struct error *err)
{
    const struct problem *problem =
        catalogue_find(&site->catalogue, json_string_or(board->facts, "problem", ""));
    struct board_job job;
    if (!problem || !problem->baseline || json_member(board->facts, "baseline")) {
        return true;
    }
    if (!board_job_read(site->db, board->id, TASK_BASELINE, &job, err)) {
        return false;
    }
    if (job.id || now_ms < job.retry_ms) {
        *retry_ms = job.id || (*retry_ms && *retry_ms < job.retry_ms) ? *retry_ms : job.retry_ms;
        return true;
    }
    return board_job_queue(site->db, board, TASK_BASELINE, &(struct line_up){0}, now_ms, err);
}

static bool has_judge(const struct dispatch *dispatch, const struct board *board)
{
    return dispatch_has_judge(dispatch, json_string_or(board->facts, "device", ""),
                              json_string_or(board->facts, "toolchain", ""),
                              json_integer(board->facts, "cost_model"));
}

static void tend(struct site *site, struct board *board, int64_t now_ms)
{
    board->has_judge = !board->superseded && has_judge(&site->dispatch, board);
    bool served = !site->settings->without_board_jobs && board->timed && board->has_judge;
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

// While its device has no judge at all, a board stays as it is.
static bool should_be_retired(const struct site *site, struct board *board, int64_t now_ms)
{
    bool in_use = has_judge(&site->dispatch, board);
    bool replaced =
        !in_use &&
        dispatch_has_judge(&site->dispatch, json_string_or(board->facts, "device", ""), NULL, 0);
    board->replaced_ms = replaced ? board->replaced_ms ?: now_ms : 0;
    int64_t grace_ms = site->settings->broker ? FLEET_GRACE_MS : 0;
    return board->retired ? !in_use : replaced && now_ms - board->replaced_ms >= grace_ms;
}

// Yields a board that must be retired or brought back, or NULL.
static const struct board *find_misplaced(const struct site *site, const struct board_index *index,
                                          int64_t now_ms)
{
    const struct board *found = NULL;
    for (size_t i = 0; i < index->count; i++) {
        struct board *board = index->boards[i];
        if (board->current && should_be_retired(site, board, now_ms) != board->retired) {
            found = found ?: board;
        }
    }
    return found;
}

// The model of a board whose people can be carried over now, or NULL.
static const struct model *carrying_model(const struct registry *registry,
                                          const struct board *board)
{
    return board->superseded && board->installed
               ? registry_model(registry, json_string_or(board->facts, "device", ""))
               : NULL;
}

// Boards take their turns one after another, so that few are half filled at a time.
static bool carry_some_over(struct site *site, const struct board_index *index, int64_t now_ms,
                            struct error *err)
{
    const struct registry *registry = &site->dispatch.registry;
    int64_t queued[REGISTRY_MAX_MODELS] = {0};
    for (size_t i = 0; i < index->count; i++) {
        const struct model *model = carrying_model(registry, index->boards[i]);
        if (model) {
            carry_over_examine(index->boards[i], now_ms);
            queued[model - registry->models] += index->boards[i]->backlog.queued;
        }
    }
    const struct board *chosen = NULL;
    int64_t chosen_room = 0;
    for (size_t i = 0; i < index->count; i++) {
        const struct board *board = index->boards[i];
        const struct model *model = carrying_model(registry, board);
        int64_t room =
            model ? CARRY_JOBS_PER_JUDGE * model->up - queued[model - registry->models] : 0;
        if (room > 0 && board->backlog.round < (chosen ? chosen->backlog.round : INT64_MAX)) {
            chosen = board;
            chosen_room = room;
        }
    }
    return !chosen || carry_over_step(site->db, chosen, chosen_room, now_ms, err);
}

// It makes one commit at most. That is a change, and so brings on the next turn.
static void carry_over(struct site *site, const struct board_index *index, int64_t now_ms)
{
    struct board_scheduler *scheduler = &site->scheduler;
    if (site->settings->without_board_jobs || scheduler->housekeeping.disk_full ||
        clock_monotonic_ms() < scheduler->carry_retry_ms) {
        return;
    }
    const struct board *board = find_misplaced(site, index, now_ms);
    struct error err = {0};
    if (!(board ? board_set_retired(site->db, board->id, !board->retired, &err)
                : carry_some_over(site, index, now_ms, &err))) {
        log_error("cannot carry the boards over: %s", err.message);
        scheduler->carry_retry_ms = clock_monotonic_ms() + MINUTE_MS;
    }
}

// Such a job would hold up its board for good. Cancelled, it is tried again later.
static bool cancel_jobs_without_judge(struct site *site, struct error *err)
{
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    bool ok = queue_list_site_jobs_by_need(site->db, found, err);
    const cJSON *job = NULL;
    cJSON_ArrayForEach (job, json_member(found, "jobs")) {
        const char *device = json_string_or(job, "device", "");
        if (ok && dispatch_device_is_up(&site->dispatch, device) &&
            (json_integer(job, "languages") & ~dispatch_languages(&site->dispatch, device))) {
            ok = dispatch_cancel(&site->dispatch, json_integer(job, "id"), err);
        }
    }
    return ok;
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
    if (scheduler->par_resume_ms && clock_monotonic_ms() >= scheduler->par_resume_ms) {
        scheduler->par_resume_ms = 0;
    } else if (changes == scheduler->changes && imaxabs(now_ms - scheduler->turned_ms) < TURN_MS) {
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
    carry_over(site, index, now_ms);
    if (!cancel_jobs_without_judge(site, &err)) {
        log_error("cannot cancel the jobs that no judge can do: %s", err.message);
    }
    par_scheduler_turn(site, index, now_ms);
    if (changes != change_count(site)) {
        dispatch_queue_changed(&site->dispatch);
    }
}

int64_t board_scheduler_deadline_ms(const struct site *site)
{
    int64_t deadline_ms =
        MIN(housekeeping_deadline_ms(site), site->scheduler.par_resume_ms ?: INT64_MAX);
    return site->scheduler.changes == change_count(site) ? deadline_ms : 0;
}

bool board_scheduler_start(struct site *site, struct error *err)
{
    struct board_index *index = NULL;
    return board_jobs_forgive(site->db, err) && carry_overs_start(site->db, err) &&
           board_index_read(site->db, &index, err);
}
