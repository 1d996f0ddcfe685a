// Making, changing and deleting contests and screens.
#include <string.h>

#include "base/memory.h"
#include "db/long_writes.h"
#include "server/api/confirmation.h"
#include "server/api/handlers.h"
#include "server/api/screens.h"
#include "server/site/streams.h"

static bool describe_saved(struct request *request, struct error *err)
{
    struct event event = {.id = request->event_id, .kind = request_event_kind(request)};
    return event_describe(request, &event, request->reply, err);
}

// Yields NULL unless these settings would show a private problem at once to people who cannot see
// it now. The caller frees it.
static bool warn_of_publishing(const struct request *request, const struct event *event,
                               const cJSON *settings, char **warning, struct error *err)
{
    bool to_all = strcmp(json_string_or(settings, "access", ""), "public") == 0;
    bool was_shown =
        event->id && event->starts_ms <= request->now_ms && !(event->by_roster && to_all);
    if (event->kind != EVENT_CONTEST || was_shown ||
        json_integer(settings, "starts_ms") > request->now_ms) {
        return true;
    }
    AUTO_BUFFER struct buffer slugs = {0};
    const cJSON *slug = NULL;
    cJSON_ArrayForEach (slug, json_member(settings, "problems")) {
        bool is_open = false;
        if (!request_problem_is_open(request, slug->valuestring, &is_open, err)) {
            return false;
        }
        if (!is_open) {
            buffer_printf(&slugs, "%s%s", slugs.bytes ? ", " : "", slug->valuestring);
        }
    }
    if (slugs.bytes) {
        *warning = string_format(
            "The start is not in the future, so %s could at once read what is private: %s.",
            to_all ? "anybody" : "those on the roster", slugs.data);
    }
    return true;
}

// Without a scale for speed, slow code would score as well as fast.
static bool set_scale(struct request *request, const struct event *event, struct error *err)
{
    AUTO_EVENT struct event saved = {0};
    bool wanted = json_member(request->body, "problems") || json_member(request->body, "device");
    int64_t id = 0;
    if (event->kind != EVENT_SCREEN) {
        return true;
    }
    return request_flag(request, "solutions", &wanted, err) &&
           event_read(request->db, EVENT_SCREEN, event->id, request->caller.id, &saved, err) &&
           (!wanted || !event_setting(&saved, "speed_percent") ||
            screen_submit_solutions(request, &saved, &id, err));
}

bool event_create(struct request *request, struct error *err)
{
    struct event event = {.kind = request_event_kind(request)};
    AUTO_JSON cJSON *settings = NULL;
    AUTO_FREE char *warning = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    bool ok = event_read_settings(request, &event, &settings, err) &&
              warn_of_publishing(request, &event, settings, &warning, err) &&
              warning_confirm(request, warning, err) && txn_begin(request->db, &txn, err) &&
              event_insert(request->db, event.kind, request->caller.id, request->now_ms, &event.id,
                           err) &&
              event_save(request->db, event.id, settings, err) && set_scale(request, &event, err) &&
              txn_commit(&txn, err);
    request->event_id = event.id;
    return ok && describe_saved(request, err);
}

static bool save_settings(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    AUTO_JSON cJSON *settings = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    if (!request_event(request, POWER_MANAGE, &event, err) ||
        !event_read_settings(request, &event, &settings, err) ||
        !txn_begin(request->db, &txn, err) || !event_save(request->db, event.id, settings, err) ||
        (json_integer(settings, "ends_ms") != event.ends_ms &&
         !batch_discard(request->db, event.id, PURPOSE_FINAL, request->now_ms, err)) ||
        !set_scale(request, &event, err) ||
        !change_announce(request, &event, "an organiser changed the contest's settings", err) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    streams_announce(request->site, event.id);
    return request_await_writes(request, describe_saved);
}

// The request carries the settings.
static bool confirm_settings(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    AUTO_FREE char *warning = NULL;
    if (!request_event(request, POWER_MANAGE, &event, err) ||
        !warn_of_publishing(request, &event, request->carried, &warning, err)) {
        return false;
    }
    AUTO_EVENT struct event changed = event;
    changed.json = cJSON_Duplicate(event.json, true);
    changed.ends_ms = json_integer(request->carried, "ends_ms");
    const char *const scored[] = {"penalty_minutes", "speed_percent", "weights"};
    bool may_matter = changed.ends_ms != event.ends_ms;
    for (size_t i = 0; i < ARRAY_COUNT(scored); i++) {
        may_matter |= json_member(request->body, scored[i]) != NULL;
        cJSON_DeleteItemFromObjectCaseSensitive(changed.json, scored[i]);
        cJSON_AddItemToObject(changed.json, scored[i],
                              cJSON_Duplicate(json_member(request->carried, scored[i]), true));
    }
    struct proposal proposal = {
        &changed, {.without_finals = changed.ends_ms != event.ends_ms}, warning};
    return (may_matter ? proposal_confirm(request, &event, &proposal, err)
                       : warning_confirm(request, warning, err)) &&
           request_return_to_loop(request, save_settings);
}

bool event_update(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    return request_event(request, POWER_MANAGE, &event, err) &&
           event_read_settings(request, &event, &request->carried, err) &&
           request_use_reader(request, confirm_settings);
}

static bool calibrate(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    return request_event(request, POWER_MANAGE, &screen, err) &&
           screen_calibrate(request->db, screen.id, err);
}

static bool confirm_calibration(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    if (!request_event(request, POWER_MANAGE, &screen, err)) {
        return false;
    }
    struct event changed = screen;
    changed.calibrated_id = INT64_MAX;
    return proposal_confirm(request, &screen, &(struct proposal){.event = &changed}, err) &&
           request_return_to_loop(request, calibrate);
}

bool calibration_update(struct request *request, struct error *err)
{
    (void)err;
    return request_use_reader(request, confirm_calibration);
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
