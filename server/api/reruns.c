// Judging entries again: the finals of a contest, and a rejudge.
#include "db/attempts.h"
#include "server/api/events.h"
#include "server/handlers.h"
#include "server/streams.h"

#define FINALS_LEAST_ROUNDS 3
#define FINALS_USUAL_ROUNDS 5

static bool is_done(const struct batch *batch)
{
    return batch->total && batch->done == batch->total;
}

static bool describe_batch(struct request *request, const struct event *event, enum purpose purpose,
                           struct batch *batch, struct error *err)
{
    if (!batch_read(request->db, event->id, purpose, batch, err)) {
        return false;
    }
    const char *unfinished = batch->total ? "running" : "none";
    cJSON_AddStringToObject(request->reply, "state", is_done(batch) ? "done" : unfinished);
    json_add_integer(request->reply, "done", batch->done);
    json_add_integer(request->reply, "total", batch->total);
    return true;
}

static bool start_batch(struct request *request, const struct event *event, enum purpose purpose,
                        const cJSON *ids, int64_t rounds, struct error *err)
{
    struct batch batch;
    if (!event_check_device(request, event, err) ||
        !batch_read(request->db, event->id, purpose, &batch, err)) {
        return false;
    }
    if (batch.total) {
        return error_set(err, ERROR_CONFLICT, "%s",
                         purpose == PURPOSE_FINAL ? "there are finals already: discard them first"
                                                  : "apply or discard the other rejudge first");
    }
    if (!cJSON_GetArraySize(ids)) {
        return error_set(err, ERROR_CONFLICT, "there is no entry to judge again");
    }
    if (!batch_queue(request->db, purpose, ids, rounds, request->now_ms, err)) {
        return false;
    }
    dispatch_queue_changed(&request->site->dispatch);
    return describe_batch(request, event, purpose, &batch, err);
}

static bool discard(struct request *request, enum purpose purpose, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    if (!request_event(request, POWER_MANAGE, &event, err) ||
        !batch_discard(request->db, event.id, purpose, err)) {
        return false;
    }
    dispatch_queue_changed(&request->site->dispatch);
    return true;
}

// A problem's entries stand together, so that those which are compared are timed close in time.
static bool choose_finalists(const struct standings *standings, cJSON *ids, struct error *err)
{
    if (standings->rules.scoring != SCORING_SPEED) {
        return error_set(err, ERROR_CONFLICT, "only a contest that is scored by speed has finals");
    }
    if (standings->rules.modelled) {
        return error_set(err, ERROR_CONFLICT, "a modelled cost has no noise, and needs no finals");
    }
    for (size_t problem = 0; problem < standings->rules.problem_count; problem++) {
        for (size_t i = 0; i < standings->count; i++) {
            const struct cell *cell = &standings->rows[i].cells[problem];
            if (cell->pending) {
                return error_set(err, ERROR_CONFLICT, "wait until every entry has been judged");
            }
            if (cell->submission_id) {
                cJSON_AddItemToArray(ids, cJSON_CreateNumber((double)cell->submission_id));
            }
        }
    }
    return true;
}

bool finals_start(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    AUTO_STANDINGS struct standings standings = {0};
    AUTO_JSON cJSON *ids = cJSON_CreateArray();
    int64_t rounds = FINALS_USUAL_ROUNDS;
    return request_ended_contest(request, &contest, err) &&
           request_number(request, "rounds", FINALS_LEAST_ROUNDS, FINALS_MAX_ROUNDS, &rounds,
                          err) &&
           standings_load(request->db, &contest, (struct standings_view){0}, &standings, err) &&
           choose_finalists(&standings, ids, err) &&
           start_batch(request, &contest, PURPOSE_FINAL, ids, rounds, err);
}

bool finals_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    struct batch batch;
    return request_event(request, POWER_REVIEW, &contest, err) &&
           describe_batch(request, &contest, PURPOSE_FINAL, &batch, err);
}

bool finals_discard(struct request *request, struct error *err)
{
    return discard(request, PURPOSE_FINAL, err);
}

bool rejudge_start(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    const char *problem = NULL;
    return request_event(request, POWER_MANAGE, &event, err) &&
           request_words(request, "problem", NAME_MAX_BYTES, &problem, err) &&
           rejudge_choose(request->db, event.id, problem, found, err) &&
           start_batch(request, &event, PURPOSE_REJUDGE, json_member(found, "ids"), 1, err) &&
           rejudge_describe(request->db, event.id, request->reply, err);
}

static bool add_rank_changes(struct request *request, const struct event *event, struct error *err)
{
    AUTO_STANDINGS struct standings before = {0};
    AUTO_STANDINGS struct standings after = {0};
    if (!standings_load(request->db, event, (struct standings_view){0}, &before, err) ||
        !standings_load(request->db, event, (struct standings_view){.rejudged = true}, &after,
                        err)) {
        return false;
    }
    cJSON *changes = cJSON_AddArrayToObject(request->reply, "ranks");
    for (const struct row *row = after.rows; row < after.rows + after.count; row++) {
        const struct row *old = standings_find(&before, row->entrant_id);
        if (old && (old->rank != row->rank || old->points != row->points)) {
            cJSON *change = json_append_object(changes);
            json_add_integer(change, "entrant", row->entrant_id);
            cJSON_AddStringToObject(change, "name", row->name);
            cJSON_AddNumberToObject(change, "rank_before", old->rank);
            cJSON_AddNumberToObject(change, "rank_after", row->rank);
            cJSON_AddNumberToObject(change, "points_before", old->points);
            cJSON_AddNumberToObject(change, "points_after", row->points);
        }
    }
    return true;
}

bool rejudge_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    struct batch batch;
    return request_event(request, POWER_MANAGE, &event, err) &&
           describe_batch(request, &event, PURPOSE_REJUDGE, &batch, err) &&
           rejudge_describe(request->db, event.id, request->reply, err) &&
           (!is_done(&batch) || add_rank_changes(request, &event, err));
}

bool rejudge_confirm(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    struct batch batch;
    if (!request_event(request, POWER_MANAGE, &event, err) ||
        !batch_read(request->db, event.id, PURPOSE_REJUDGE, &batch, err)) {
        return false;
    }
    if (!is_done(&batch)) {
        return error_set(err, ERROR_CONFLICT, "there is no finished rejudge to apply");
    }
    if (!rejudge_apply(request->db, event.id, err)) {
        return false;
    }
    dispatch_queue_changed(&request->site->dispatch);
    streams_announce(request->site, event.id);
    return true;
}

bool rejudge_discard(struct request *request, struct error *err)
{
    return discard(request, PURPOSE_REJUDGE, err);
}
