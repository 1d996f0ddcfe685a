// Making, reading, changing and deleting contests and screens.
#include "server/api/events.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "db/audit.h"
#include "db/entrants.h"
#include "db/long_writes.h"
#include "server/api/handlers.h"
#include "server/site/streams.h"

enum event_kind request_event_kind(const struct request *request)
{
    return text_starts_with(request->exchange->path, API "/screens") ? EVENT_SCREEN : EVENT_CONTEST;
}

enum power request_power(const struct request *request, const struct event *event)
{
    return event_power(&request->caller, event->on_staff);
}

bool request_event_by_id(struct request *request, enum event_kind kind, int64_t id,
                         enum power least, struct event *event, struct error *err)
{
    if (!event_read(request->db, kind, id, request->caller.id, event, err)) {
        return false;
    }
    if (!event->id || !event_is_visible(event, &request->caller)) {
        return error_set(err, ERROR_NOT_FOUND, "that does not exist, or is not in a %s of yours",
                         event_kind_name(kind));
    }
    request->event_id = id;
    return request_power(request, event) >= least ||
           error_set(err, ERROR_FORBIDDEN, "only this %s's %s may do this", event_kind_name(kind),
                     least == POWER_MANAGE ? "organisers" : "staff");
}

bool request_event(struct request *request, enum power least, struct event *event,
                   struct error *err)
{
    int64_t id = 0;
    return request_id(request, &id, err) &&
           request_event_by_id(request, request_event_kind(request), id, least, event, err);
}

bool request_ended_contest(struct request *request, struct event *contest, struct error *err)
{
    return request_event(request, POWER_MANAGE, contest, err) &&
           (request->now_ms >= contest->last_ends_ms ||
            error_set(err, ERROR_CONFLICT, "wait until the contest has ended for every entrant"));
}

bool request_standings(struct request *request, struct event *event, struct standings *standings,
                       struct error *err)
{
    return request_event(request, POWER_REVIEW, event, err) &&
           standings_load(request->db, event,
                          (struct standings_view){.blind = request_is_blind(request, event)},
                          standings, err);
}

bool request_is_blind(const struct request *request, const struct event *event)
{
    return event->kind == EVENT_SCREEN && (request_switch(request, "blind", false) ||
                                           (json_bool_or(event->json, "blind", false) &&
                                            request_power(request, event) < POWER_MANAGE));
}

bool request_event_problem(const struct request *request, const struct event *event,
                           size_t *position, struct error *err)
{
    const char *slug = request_query(request, "problem");
    for (*position = 0; event_problem(event, *position); ++*position) {
        if (!slug || strcmp(slug, event_problem(event, *position)) == 0) {
            return true;
        }
    }
    return error_set(err, ERROR_NOT_FOUND, "this %s has no such problem",
                     event_kind_name(event->kind));
}

bool request_starter(const struct request *request, const char *slug, char **starter,
                     struct error *err)
{
    const struct problem *problem = NULL;
    if (!request_problem(request, slug, &problem, err)) {
        return false;
    }
    AUTO_JSON cJSON *detail = problem_detail_json(problem);
    *starter = string_copy(json_string_or(detail, "starter", ""));
    return true;
}

bool event_check_device(const struct request *request, const struct event *event, struct error *err)
{
    const char *wanted = json_string_or(event->json, "device", "");
    const struct dispatch *dispatch = &request->site->dispatch;
    const struct registered_judge *present = registry_typical(&dispatch->registry);
    // In a fleet, a worker with that device may join at any time, and its jobs can wait.
    return !present || dispatch->remote || dispatch_knows_device(dispatch, wanted) ||
           error_set(err, ERROR_CONFLICT,
                     "this %s runs on %s, but the site now judges on %s: tell its organiser",
                     event_kind_name(event->kind), wanted, present->report.device);
}

static bool add_calibration(struct request *request, const struct event *screen, cJSON *into,
                            struct error *err)
{
    AUTO_STANDINGS struct standings standings = {0};
    if (!standings_load(request->db, screen, STANDINGS_OF_PREVIEWS, &standings, err)) {
        return false;
    }
    cJSON *list = cJSON_AddArrayToObject(into, "calibration");
    for (size_t i = 0; event_problem(screen, i); i++) {
        cJSON *item = json_append_object(list);
        cJSON_AddStringToObject(item, "problem", event_problem(screen, i));
        if (standings.count && standings.rows[0].cells[i].staff_us > 0) {
            cJSON_AddNumberToObject(item, "staff_us", standings.rows[0].cells[i].staff_us);
        }
    }
    return true;
}

static bool describe(struct request *request, const struct event *event, bool in_full, cJSON *into,
                     struct error *err)
{
    const char *const powers[] = {"none", "review", "manage"};
    const char *const phases[] = {"upcoming", "running", "ended"};
    enum power power = request_power(request, event);
    enum phase phase = contest_phase(event, 0, request->now_ms);
    json_merge(into, event->json);
    json_add_integer(into, "now_ms", request->now_ms);
    cJSON_AddStringToObject(into, "power", powers[power]);
    if (!in_full || power == POWER_NONE) {
        cJSON_DeleteItemFromObject(into, "owner");
        cJSON_DeleteItemFromObject(into, "staff");
    }
    if (!in_full || (power == POWER_NONE && phase == PHASE_UPCOMING)) {
        cJSON_DeleteItemFromObject(into, "problems");
    }
    if (event->kind == EVENT_SCREEN) {
        return !in_full || add_calibration(request, event, into, err);
    }
    cJSON_AddStringToObject(into, "phase", phases[phase]);
    cJSON_AddBoolToObject(into, "frozen", contest_is_frozen(event, request->now_ms));
    return !event->entrant_id ||
           entrant_read(request->db, event->entrant_id, cJSON_AddObjectToObject(into, "me"), err);
}

bool event_describe(struct request *request, const struct event *event, cJSON *into,
                    struct error *err)
{
    AUTO_EVENT struct event fresh = {0};
    return event_read(request->db, event->kind, event->id, request->caller.id, &fresh, err) &&
           describe(request, &fresh, true, into, err);
}

bool events_get(struct request *request, struct error *err)
{
    enum event_kind kind = request_event_kind(request);
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    struct page page;
    bool ok = request_page(request, &page, err) &&
              events_list(request->db, kind, request->caller.id, request->caller.role == ROLE_ADMIN,
                          page, found, err);
    cJSON *list =
        cJSON_AddArrayToObject(request->reply, kind == EVENT_SCREEN ? "screens" : "contests");
    const cJSON *ids = json_member(found, "ids");
    const cJSON *id = NULL;
    cJSON_ArrayForEach (id, ids) {
        AUTO_EVENT struct event event = {0};
        ok = ok && event_read(request->db, kind, id->valueint, request->caller.id, &event, err) &&
             (!event_is_visible(&event, &request->caller) ||
              describe(request, &event, false, json_append_object(list), err));
    }
    return ok;
}

bool event_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    return request_event(request, POWER_NONE, &event, err) &&
           describe(request, &event, true, request->reply, err);
}

static bool describe_saved(struct request *request, struct error *err)
{
    struct event event = {.id = request->event_id, .kind = request_event_kind(request)};
    return event_describe(request, &event, request->reply, err);
}

bool event_create(struct request *request, struct error *err)
{
    struct event event = {.kind = request_event_kind(request)};
    AUTO_JSON cJSON *settings = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    bool ok = event_read_settings(request, &event, &settings, err) &&
              txn_begin(request->db, &txn, err) &&
              event_insert(request->db, event.kind, request->caller.id, request->now_ms, &event.id,
                           err) &&
              event_save(request->db, event.id, settings, err) && txn_commit(&txn, err);
    request->event_id = event.id;
    return ok && describe_saved(request, err);
}

bool event_update(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    AUTO_JSON cJSON *settings = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    if (!request_event(request, POWER_MANAGE, &event, err) ||
        !event_read_settings(request, &event, &settings, err) ||
        !txn_begin(request->db, &txn, err) || !event_save(request->db, event.id, settings, err) ||
        (json_integer(settings, "ends_ms") != event.ends_ms &&
         !batch_discard(request->db, event.id, PURPOSE_FINAL, request->now_ms, err)) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    streams_announce(request->site, event.id);
    return request_await_writes(request, describe_saved);
}

bool event_remove(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    if (!request_event(request, POWER_MANAGE, &event, err) ||
        !event_delete(request->db, event.id, err)) {
        return false;
    }
    dispatch_queue_changed(&request->site->dispatch);
    streams_announce(request->site, event.id);
    return true;
}

bool event_audit_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    struct page page;
    return request_event(request, POWER_MANAGE, &event, err) && request_page(request, &page, err) &&
           audit_list(request->db, event.id, page, request->reply, err);
}
