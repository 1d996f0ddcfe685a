// Judging entries again: the finals of a contest, and a rejudge. A change is planned on a reader,
// and recorded on the event loop unless another has come between.
#include "base/memory.h"
#include "db/attempts.h"
#include "db/long_writes.h"
#include "db/revisions.h"
#include "server/api/confirmation.h"
#include "server/api/handlers.h"
#include "server/site/streams.h"

#define FINALS_LEAST_ROUNDS 3
#define FINALS_USUAL_ROUNDS 5

static bool is_done(const struct batch *batch)
{
    return batch->total && batch->done == batch->total;
}

static void describe_batch(const struct batch *batch, cJSON *into)
{
    const char *unfinished = batch->total ? "running" : "none";
    cJSON_AddStringToObject(into, "state", is_done(batch) ? "done" : unfinished);
    json_add_integer(into, "done", batch->done);
    json_add_integer(into, "total", batch->total);
}

// Makes the request carry a new plan.
static bool begin_plan(struct request *request, const struct event *event, enum purpose purpose,
                       struct batch *batch, struct error *err)
{
    int64_t latest = 0;
    if (!long_writes_latest(request->db, &latest, err) ||
        !batch_read(request->db, event->id, purpose, batch, err)) {
        return false;
    }
    cJSON_Delete(request->carried);
    request->carried = cJSON_CreateObject();
    json_add_integer(request->carried, "latest", latest);
    json_add_integer(request->carried, "purpose", purpose);
    return !batch->changing ||
           error_set(err, ERROR_CONFLICT, "the last change to the %s is being stored: try again",
                     purpose == PURPOSE_FINAL ? "finals" : "rejudge");
}

static bool check_plan(struct request *request, struct event *event, bool *holds, struct error *err)
{
    int64_t latest = 0;
    bool ok = request_event(request, POWER_MANAGE, event, err) &&
              long_writes_latest(request->db, &latest, err);
    *holds = latest == json_integer(request->carried, "latest");
    return ok;
}

// An event that keeps a revision, and has no result under it, takes the last at once.
static bool go_on_without_entries(struct request *request, const struct event *event,
                                  struct error *err)
{
    const char *slug = json_string_or(request->body, "problem", NULL);
    bool kept = false;
    if (json_integer(request->carried, "purpose") == PURPOSE_REJUDGE && slug &&
        !revision_give_up(request->db, event->id, slug, &kept, err)) {
        return false;
    }
    if (!kept) {
        return error_set(err, ERROR_CONFLICT, "there is no entry to judge again");
    }
    request->audit = "took a problem's new version";
    request->audits_body = true;
    describe_batch(&(struct batch){0}, request->reply);
    cJSON_AddArrayToObject(request->reply, "verdicts");
    streams_announce(request->site, event->id);
    return true;
}

static bool start_batch(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    enum purpose purpose = (enum purpose)json_integer(request->carried, "purpose");
    const cJSON *ids = json_member(request->carried, "ids");
    int64_t rounds = json_integer(request->carried, "rounds");
    bool holds = false;
    if (!check_plan(request, &event, &holds, err) || !event_check_device(request, &event, err)) {
        return false;
    }
    if (!holds) {
        return purpose == PURPOSE_FINAL ? finals_start(request, err) : rejudge_start(request, err);
    }
    if (!cJSON_GetArraySize(ids)) {
        return go_on_without_entries(request, &event, err);
    }
    describe_batch(&(struct batch){.total = cJSON_GetArraySize(ids) * rounds}, request->reply);
    if (purpose == PURPOSE_REJUDGE) {
        cJSON_AddStringToObject(request->reply, "problem",
                                json_string_or(request->carried, "problem", ""));
        cJSON_AddArrayToObject(request->reply, "verdicts");
    }
    const char *reason = json_string_or(request->body, "reason", "");
    request->audits_body = true;
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(request->db, &txn, err) ||
        (purpose == PURPOSE_REJUDGE &&
         !rejudge_begin(request->db, event.id, json_string_or(request->body, "problem", NULL),
                        *reason ? reason : NULL, err)) ||
        !batch_queue(request->db, event.id, purpose, ids, rounds, request->now_ms, err) ||
        !change_announce(request, &event, "the finals have begun, and their times will count",
                         err) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    streams_announce(request->site, event.id);
    return request_await_writes(request, NULL);
}

static bool discard(struct request *request, enum purpose purpose, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    AUTO_ROLLBACK struct txn txn = {0};
    if (!request_event(request, POWER_MANAGE, &event, err) || !txn_begin(request->db, &txn, err) ||
        !batch_discard(request->db, event.id, purpose, request->now_ms, err) ||
        !change_announce(request, &event, "an organiser discarded the finals", err) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    streams_announce(request->site, event.id);
    return request_await_writes(request, NULL);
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

static bool plan_finals(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    AUTO_STANDINGS struct standings standings = {0};
    struct batch batch;
    int64_t rounds = FINALS_USUAL_ROUNDS;
    if (!request_ended_contest(request, &contest, err) ||
        !request_number(request, "rounds", FINALS_LEAST_ROUNDS, FINALS_MAX_ROUNDS, &rounds, err) ||
        !begin_plan(request, &contest, PURPOSE_FINAL, &batch, err)) {
        return false;
    }
    if (batch.total) {
        return error_set(err, ERROR_CONFLICT, "there are finals already: discard them first");
    }
    json_add_integer(request->carried, "rounds", rounds);
    request->changes_standings = contest.revealed;
    return event_check_unchanged(&contest, NULL, err) &&
           standings_load(request->db, &contest, (struct standings_view){0}, &standings, err) &&
           choose_finalists(&standings, cJSON_AddArrayToObject(request->carried, "ids"), err) &&
           warning_confirm(request,
                           contest.revealed
                               ? "The results are revealed, and the finals may change them."
                               : NULL,
                           err) &&
           request_return_to_loop(request, start_batch);
}

bool finals_start(struct request *request, struct error *err)
{
    (void)err;
    return request_use_reader(request, plan_finals);
}

bool finals_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    struct batch batch;
    if (!request_event(request, POWER_REVIEW, &contest, err) ||
        !batch_read(request->db, contest.id, PURPOSE_FINAL, &batch, err)) {
        return false;
    }
    describe_batch(&batch, request->reply);
    return true;
}

static bool discard_finals(struct request *request, struct error *err)
{
    return discard(request, PURPOSE_FINAL, err);
}

static bool confirm_discarding(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    return request_event(request, POWER_MANAGE, &contest, err) &&
           proposal_confirm(request, &contest, &(struct proposal){.view.without_finals = true},
                            err) &&
           request_return_to_loop(request, discard_finals);
}

bool finals_discard(struct request *request, struct error *err)
{
    (void)err;
    return request_use_reader(request, confirm_discarding);
}

// It is of a whole problem, or of one entry. That needs a reason, since it singles somebody out.
static bool read_rejudge(const struct request *request, const char **problem, int64_t *only_id,
                         struct error *err)
{
    const char *reason = NULL;
    if (!json_member(request->body, "submission")) {
        return request_words(request, "problem", NAME_MAX_BYTES, problem, err) &&
               request_text(request, "reason", REASON_MAX_BYTES, &reason, err);
    }
    return (!json_member(request->body, "problem") ||
            error_set(err, ERROR_INVALID, "give a \"problem\" or a \"submission\", not both")) &&
           request_number(request, "submission", 1, INT32_MAX, only_id, err) &&
           request_words(request, "reason", REASON_MAX_BYTES, &reason, err);
}

static bool plan_rejudge(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    struct batch batch;
    const char *problem = NULL;
    int64_t only_id = 0;
    if (!request_event(request, POWER_MANAGE, &event, err) ||
        !read_rejudge(request, &problem, &only_id, err) ||
        !begin_plan(request, &event, PURPOSE_REJUDGE, &batch, err)) {
        return false;
    }
    if (batch.total) {
        return error_set(err, ERROR_CONFLICT, "apply or discard the other rejudge first");
    }
    json_add_integer(request->carried, "rounds", 1);
    return rejudge_choose(request->db, event.id, problem, only_id, request->carried, err) &&
           (problem ||
            event_check_unchanged(&event, json_string_or(request->carried, "problem", ""), err)) &&
           request_return_to_loop(request, start_batch);
}

bool rejudge_start(struct request *request, struct error *err)
{
    (void)err;
    return request_use_reader(request, plan_rejudge);
}

static bool add_rank_changes(struct request *request, const struct event *event, cJSON *into,
                             struct error *err)
{
    AUTO_STANDINGS struct standings before = {0};
    AUTO_STANDINGS struct standings after = {0};
    if (!standings_load(request->db, event, (struct standings_view){0}, &before, err) ||
        !standings_load(request->db, event, (struct standings_view){.rejudged = true}, &after,
                        err)) {
        return false;
    }
    standings_add_changes(&before, &after, event, into);
    cJSON_AddBoolToObject(into, "discards_finals", before.final);
    return true;
}

bool rejudge_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    struct batch batch;
    if (!request_event(request, POWER_MANAGE, &event, err) ||
        !batch_read(request->db, event.id, PURPOSE_REJUDGE, &batch, err)) {
        return false;
    }
    describe_batch(&batch, request->reply);
    if (!batch.total) {
        cJSON_AddArrayToObject(request->reply, "verdicts");
        return true;
    }
    return rejudge_describe(request->db, event.id, request->reply, err) &&
           (!is_done(&batch) || add_rank_changes(request, &event, request->reply, err));
}

static bool apply_rejudge(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    bool holds = false;
    if (!check_plan(request, &event, &holds, err)) {
        return false;
    }
    if (!holds) {
        return rejudge_confirm(request, err);
    }
    const char *reason = json_string_or(request->carried, "reason", NULL);
    AUTO_FREE char *cause = string_format("an organiser had entries judged again%s%s%s",
                                          reason ? " (" : "", reason ?: "", reason ? ")" : "");
    request->changes_standings = json_member(request->carried, "ranks")->child ||
                                 json_member(request->carried, "verdicts")->child ||
                                 json_bool_or(request->carried, "discards_finals", false);
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(request->db, &txn, err) ||
        !rejudge_apply(request->db, event.id, request->now_ms, err) ||
        !revision_give_up(request->db, event.id, NULL, &(bool){false}, err) ||
        !change_announce(request, &event, cause, err) || !txn_commit(&txn, err)) {
        return false;
    }
    streams_announce(request->site, event.id);
    return request_await_writes(request, NULL);
}

static bool plan_applying(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    struct batch batch;
    bool has_results = false;
    bool outdated = false;
    return request_event(request, POWER_MANAGE, &event, err) &&
           begin_plan(request, &event, PURPOSE_REJUDGE, &batch, err) &&
           (is_done(&batch) ||
            error_set(err, ERROR_CONFLICT, "there is no finished rejudge to apply")) &&
           rejudge_has_results(request->db, event.id, &has_results, err) &&
           (has_results ||
            error_set(err, ERROR_CONFLICT,
                      "the site could not judge any entry, so there is nothing to apply: discard "
                      "this rejudge, and ask an admin for the reason")) &&
           rejudge_is_outdated(request->db, event.id, &outdated, err) &&
           (!outdated || error_set(err, ERROR_CONFLICT,
                                   "the problem has changed since this rejudge began: discard it, "
                                   "and start another")) &&
           rejudge_describe(request->db, event.id, request->carried, err) &&
           add_rank_changes(request, &event, request->carried, err) &&
           request_return_to_loop(request, apply_rejudge);
}

bool rejudge_confirm(struct request *request, struct error *err)
{
    (void)err;
    return request_use_reader(request, plan_applying);
}

bool rejudge_discard(struct request *request, struct error *err)
{
    return discard(request, PURPOSE_REJUDGE, err);
}
