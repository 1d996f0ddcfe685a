// Finding and reading contests and screens.
#include "server/api/events.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "db/audit.h"
#include "db/credit.h"
#include "db/entrants.h"
#include "server/api/handlers.h"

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

static bool refuse_unfinished(struct request *request, const struct event *contest,
                              struct error *err)
{
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    if (!contest_list_unfinished(request->db, contest->id, request->now_ms, found, err)) {
        return false;
    }
    AUTO_BUFFER struct buffer whom = {0};
    int64_t named = 0;
    const cJSON *entrant = NULL;
    cJSON_ArrayForEach (entrant, json_member(found, "entrants")) {
        buffer_printf(&whom, "%s%s has %" PRId64 " min left", named++ ? ", " : ": ",
                      json_string_or(entrant, "name", ""),
                      (json_integer(entrant, "left_ms") + (int64_t)MINUTE_MS - 1) /
                          (int64_t)MINUTE_MS);
        if (!entrant->next && json_integer(entrant, "total") > named) {
            buffer_printf(&whom, ", and %" PRId64 " more have time",
                          json_integer(entrant, "total") - named);
        }
    }
    return error_set(err, ERROR_CONFLICT, "wait until the contest has ended for every entrant%s",
                     request->now_ms < contest->ends_ms ? "" : buffer_text(&whom));
}

bool request_ended_contest(struct request *request, struct event *contest, struct error *err)
{
    return request_event(request, POWER_MANAGE, contest, err) &&
           (request->now_ms >= contest->last_ends_ms || refuse_unfinished(request, contest, err));
}

bool event_check_unchanged(const struct event *event, const char *slug, struct error *err)
{
    const cJSON *problem = NULL;
    cJSON_ArrayForEach (problem, json_member(event->json, "problems")) {
        const char *own = json_string_or(problem, "slug", "");
        if (json_bool_or(problem, "changed", false) && (!slug || strcmp(slug, own) == 0)) {
            return error_set(err, ERROR_CONFLICT,
                             "%s has changed since its entries were judged: rejudge them all first",
                             own);
        }
    }
    return true;
}

bool event_check_unrevealed(const struct event *event, const char *what, struct error *err)
{
    return !event->revealed ||
           error_set(err, ERROR_CONFLICT, "%s cannot change once the results are revealed", what);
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

bool request_extra_time(const struct request *request, int64_t *extra_ms, int64_t *more_ms,
                        struct error *err)
{
    return (!json_member(request->body, "extra_ms") || !json_member(request->body, "more_ms") ||
            error_set(err, ERROR_INVALID, "give \"extra_ms\" or \"more_ms\", not both")) &&
           request_number(request, "extra_ms", 0, EXTRA_MAX_MS, extra_ms, err) &&
           request_number(request, "more_ms", 1, EXTRA_MAX_MS, more_ms, err);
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

bool event_check_language(const struct event *event, enum language language, struct error *err)
{
    return (event_languages(event) & LANGUAGE_BIT(language)) ||
           error_set(err, ERROR_FORBIDDEN, "this %s does not allow %s",
                     event_kind_name(event->kind), language_traits(language)->title);
}

void screen_add_group_percents(const struct event *screen, cJSON *into)
{
    if (strcmp(json_string_or(screen->json, "scoring", ""), "groups") == 0) {
        cJSON *percents = cJSON_AddObjectToObject(into, "group_percents");
        json_add_integer(percents, "small", CREDIT_SMALL_PERCENT);
        json_add_integer(percents, "edges", CREDIT_EDGES_PERCENT);
        json_add_integer(percents, "large", CREDIT_LARGE_PERCENT);
    }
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
        bool modelled = standings.rules.modelled;
        if (standings.staff_us[i] > 0) {
            cJSON_AddNumberToObject(item, modelled ? "staff_cost" : "staff_us",
                                    standings.staff_us[i]);
        }
        if (standings.uses_par[i]) {
            cJSON_AddTrueToObject(item, "par");
        }
        if (standings.latest_staff_us[i] != standings.staff_us[i]) {
            cJSON_AddNumberToObject(item, modelled ? "later_cost" : "later_us",
                                    standings.latest_staff_us[i]);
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
        screen_add_group_percents(event, into);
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

bool request_audit(struct request *request, int64_t event_id, struct error *err)
{
    struct audit_filter filter = {.event_id = event_id,
                                  .search = request_query(request, "search"),
                                  .only_changes = request_switch(request, "changes", false),
                                  .blind = request_switch(request, "blind", false)};
    return request_page(request, &filter.page, err) &&
           audit_list(request->db, &filter, request->reply, err);
}

bool event_audit_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    return request_event(request, POWER_MANAGE, &event, err) &&
           request_audit(request, event.id, err);
}
