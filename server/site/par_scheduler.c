#include "server/site/par_scheduler.h"

#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "catalogue/solutions.h"
#include "db/comparisons.h"
#include "db/par.h"
#include "server/accounts/secret.h"
#include "server/site/site.h"

// After giving way, since a person who has sent one job often sends another.
#define PAUSE_MS 1000

// The start comes first, so that a par is never shown that it would then lower.
static const enum board_task tasks[] = {TASK_PLAIN, TASK_TUNED};

static bool is_at_work(const struct site *site)
{
    return !site->settings->without_par && !site->scheduler.housekeeping.disk_full;
}

static bool open_board(struct site *site, const struct problem *problem,
                       const struct registered_judge *judge, int64_t *id, struct error *err)
{
    if (!problem || !judge ||
        !(problem_find_solution(problem, SOLUTION_PLAIN) ||
          problem_find_solution(problem, SOLUTION_TUNED))) {
        return true;
    }
    const struct judge_report *report = &judge->report;
    struct board_key key = {problem->slug,     problem->version,
                            report->backend,   report->device,
                            report->toolchain, judge->model->emulated ? report->cost_model : 0};
    return board_ensure(site->db, &key, id, err);
}

void par_scheduler_want(struct site *site, const struct problem *problem)
{
    struct error err = {0};
    if (is_at_work(site) && !open_board(site, problem, registry_typical(&site->dispatch.registry),
                                        &site->scheduler.wanted_board_id, &err)) {
        log_error("cannot open a board for %s: %s", problem->slug, err.message);
    }
}

static const struct registered_judge *find_judge(const struct registry *registry,
                                                 const char *device)
{
    for (size_t i = 0; i < registry->count; i++) {
        const struct registered_judge *judge = registry->judges[i];
        if (judge_is_judging(registry, judge) && strcmp(judge->report.device, device) == 0) {
            return judge;
        }
    }
    return NULL;
}

static bool open_screens_boards(struct site *site, struct error *err)
{
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    bool ok = par_list_screens_without_boards(site->db, found, err);
    const cJSON *wanted = NULL;
    cJSON_ArrayForEach (wanted, json_member(found, "wanted")) {
        ok = ok &&
             open_board(site,
                        catalogue_find(&site->catalogue, json_string_or(wanted, "problem", "")),
                        find_judge(&site->dispatch.registry, json_string_or(wanted, "device", "")),
                        &site->scheduler.wanted_board_id, err);
    }
    return ok;
}

// What a board lacks next.
struct need {
    enum board_task task;
    struct buffer source; // empty where nothing can be done now
    struct secret hash;
};

static void need_free(struct need *need)
{
    buffer_free(&need->source);
}

// Also forgets what the package no longer has, and notes when a failure may be tried again.
static bool find_need(struct site *site, struct board *board, int64_t now_ms, struct need *need,
                      struct error *err)
{
    const struct problem *problem =
        catalogue_find(&site->catalogue, json_string_or(board->facts, "problem", ""));
    board->par_retry_ms = INT64_MAX;
    for (size_t i = 0; problem && i < ARRAY_COUNT(tasks); i++) {
        const char *name = board_task_name(tasks[i]);
        const char *measured = par_measured_hash(board, name);
        struct board_job job;
        bool exists = problem_read_solution(problem, name, &need->source);
        if (!board_job_read(site->db, board->id, tasks[i], &job, err) ||
            (!exists && *measured && !par_record(site->db, board->id, name, "", NULL, err))) {
            return false;
        }
        need->task = tasks[i];
        need->hash = secret_hash(buffer_text(&need->source));
        if (exists && strcmp(need->hash.text, measured) != 0) {
            if (now_ms >= job.retry_ms) {
                return true;
            }
            board->par_retry_ms =
                job.retry_ms < board->par_retry_ms ? job.retry_ms : board->par_retry_ms;
        }
        buffer_free(&need->source);
    }
    return true;
}

static bool examine(struct site *site, struct board *board, int64_t now_ms, struct error *err)
{
    bool pending = board->par_pending;
    if (!board->has_judge) {
        pending = false;
        board->par_retry_ms = 0;
    } else if (now_ms >= board->par_retry_ms) {
        CLEANUP(need_free) struct need need = {0};
        if (!find_need(site, board, now_ms, &need, err)) {
            return false;
        }
        pending = need.source.bytes > 0;
    }
    if (pending != board->par_pending) {
        board->par_pending = pending;
        reply_cache_clear(&site->replies);
    }
    return true;
}

// Whether one of the model's judges would be idle but for this job, which may be 0.
static bool has_idle_judge(struct site *site, const struct model *model, int64_t job_id, bool *idle,
                           struct error *err)
{
    const struct dispatch *dispatch = &site->dispatch;
    // Somebody is waiting for each examination.
    int64_t spare = model ? model->up - examinations_count(dispatch) : 0;
    for (size_t i = 0; spare > 0 && i < dispatch->job_count; i++) {
        const struct dispatched_job *out = dispatch->jobs[i];
        if (out->lease.submission_id != job_id) {
            spare -= (out->judge ? out->judge->model : out->model) == model;
        } else if (out->judge && out->judge->held > 1) {
            spare = 0;
        }
    }
    int64_t waiting = 0;
    bool ok =
        spare <= 0 ||
        par_count_rivals(site->db, model->device,
                         !model->emulated || registry_typical(&dispatch->registry)->model->emulated,
                         spare, &waiting, err);
    *idle = waiting < spare;
    return ok;
}

static bool give_way(struct site *site, const struct model *model, int64_t job_id,
                     struct error *err)
{
    const struct dispatched_job *out = dispatch_find_job(&site->dispatch, job_id);
    bool idle = false;
    if (!has_idle_judge(site, model, job_id, &idle, err)) {
        return false;
    }
    if ((idle && !site->settings->without_par) || (out && out->cancelled)) {
        return true;
    }
    site->scheduler.par_resume_ms = clock_monotonic_ms() + PAUSE_MS;
    return dispatch_cancel(&site->dispatch, job_id, err);
}

// The board that somebody looked at last, or else the newest.
static struct board *choose_board(const struct site *site, const struct board_index *index,
                                  const struct model *model)
{
    struct board *chosen = NULL;
    for (size_t i = 0; i < index->count; i++) {
        struct board *board = index->boards[i];
        if (!board->par_pending ||
            strcmp(json_string_or(board->facts, "device", ""), model->device) != 0) {
            continue;
        }
        if (board->id == site->scheduler.wanted_board_id) {
            return board;
        }
        chosen = chosen && chosen->id > board->id ? chosen : board;
    }
    return chosen;
}

static bool queue_next(struct site *site, const struct board_index *index,
                       const struct model *model, int64_t now_ms, struct error *err)
{
    struct board *board = choose_board(site, index, model);
    CLEANUP(need_free) struct need need = {0};
    bool idle = false;
    if (board && !(has_idle_judge(site, model, 0, &idle, err) &&
                   (!idle || find_need(site, board, now_ms, &need, err)))) {
        return false;
    }
    if (!need.source.bytes) {
        if (idle) {
            board->par_retry_ms = 0;
        }
        return true;
    }
    return board_job_queue_solution(site->db, board, need.task, buffer_text(&need.source),
                                    need.hash.text, now_ms, err);
}

static bool take_turn(struct site *site, const struct board_index *index, int64_t now_ms,
                      struct error *err)
{
    const struct registry *registry = &site->dispatch.registry;
    bool occupied[REGISTRY_MAX_MODELS] = {0};
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    bool ok = par_list_jobs(site->db, found, err);
    const cJSON *job = NULL;
    cJSON_ArrayForEach (job, json_member(found, "jobs")) {
        const struct model *model = registry_model(registry, json_string_or(job, "device", ""));
        ok = ok && give_way(site, model, json_integer(job, "id"), err);
        if (model) {
            occupied[model - registry->models] = true;
        }
    }
    if (!ok || !is_at_work(site)) {
        return ok;
    }
    for (size_t i = 0; ok && i < index->count; i++) {
        ok = examine(site, index->boards[i], now_ms, err);
    }
    if (!ok || site->scheduler.par_resume_ms) {
        return ok;
    }
    for (size_t i = 0; ok && i < registry->model_count; i++) {
        ok = occupied[i] || queue_next(site, index, &registry->models[i], now_ms, err);
    }
    return ok && open_screens_boards(site, err);
}

void par_scheduler_turn(struct site *site, const struct board_index *index, int64_t now_ms)
{
    struct error err = {0};
    if (!take_turn(site, index, now_ms, &err)) {
        log_error("cannot have the par measured: %s", err.message);
        site->scheduler.par_resume_ms = clock_monotonic_ms() + MINUTE_MS;
    }
}
