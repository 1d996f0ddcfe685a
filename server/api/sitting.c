// What a candidate does with their link.
#include "server/api/sitting.h"

#include "base/memory.h"
#include "db/drafts.h"
#include "server/api/handlers.h"
#include "server/api/starters.h"
#include "server/api/submit.h"

#define EDITS_MAX 2000

static const struct rate draft_rate = {"drafts", 600, MINUTE_MS};

bool request_sitting(const struct request *request, struct sitting *sitting, struct event *screen,
                     struct error *err)
{
    return sitting_find(request->db, 0, request->caller.id, sitting, err) &&
           event_read(request->db, EVENT_SCREEN, sitting->event_id, request->caller.id, screen,
                      err);
}

bool sitting_check_work(const struct request *request, const struct sitting *sitting,
                        const struct event *screen, const char *slug, struct error *err)
{
    if (sitting_state(sitting, request->now_ms) != SITTING_RUNNING) {
        return error_set(err, ERROR_CONFLICT, "%s",
                         sitting->started_ms ? "your time has ended" : "you have not started");
    }
    return event_has_problem(screen, slug) ||
           error_set(err, ERROR_NOT_FOUND, "this screen has no problem \"%.100s\"", slug);
}

static bool add_drafts(struct request *request, struct error *err)
{
    struct sitting sitting;
    return sitting_find(request->db, 0, request->caller.id, &sitting, err) &&
           drafts_list(request->db, sitting.id, request->reply, err);
}

bool sitting_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    struct sitting sitting;
    cJSON *reply = request->reply;
    if (!request_sitting(request, &sitting, &screen, err) ||
        !sitting_open(request->db, sitting.id, request->now_ms, err) ||
        !sitting_read(request->db, sitting.id, reply, err)) {
        return false;
    }
    enum sitting_state state = sitting_state(&sitting, request->now_ms);
    cJSON_AddStringToObject(reply, "state",
                            sitting_state_name(state == SITTING_INVITED ? SITTING_OPENED : state));
    screen_add_group_percents(&screen, reply);
    json_add_integer(reply, "now_ms", request->now_ms);
    cJSON_AddBoolToObject(
        reply, "judge_up",
        dispatch_device_is_up(&request->site->dispatch, json_string_or(screen.json, "device", "")));
    if (state != SITTING_RUNNING) {
        return true;
    }
    cJSON_AddItemToObject(reply, "weights", cJSON_DetachItemFromObject(screen.json, "weights"));
    cJSON_AddItemToObject(reply, "problems", cJSON_DetachItemFromObject(screen.json, "problems"));
    return !request_switch(request, "drafts", true) || request_use_reader(request, add_drafts);
}

bool sitting_begin(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    struct sitting sitting;
    if (!request_sitting(request, &sitting, &screen, err)) {
        return false;
    }
    if (sitting.started_ms) {
        return sitting_get(request, err);
    }
    if (sitting_state(&sitting, request->now_ms) == SITTING_EXPIRED) {
        return error_set(err, ERROR_CONFLICT, "this link has expired: ask for a new one");
    }
    request->event_id = screen.id;
    request->audit = "started";
    AUTO_ROLLBACK struct txn txn = {0};
    return event_check_device(request, &screen, err) && txn_begin(request->db, &txn, err) &&
           starters_keep(request, &screen, sitting.id, err) &&
           sitting_start(request->db, sitting.id, request->now_ms, err) && txn_commit(&txn, err) &&
           sitting_get(request, err);
}

bool sitting_end(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    struct sitting sitting;
    if (!request_sitting(request, &sitting, &screen, err)) {
        return false;
    }
    if (!sitting.started_ms) {
        return error_set(err, ERROR_CONFLICT, "you have not started");
    }
    if (!sitting.finished_ms) {
        if (!sitting_finish(request->db, &sitting, request->now_ms, err)) {
            return false;
        }
        request->event_id = screen.id;
        request->audit = "finished";
        writer_wake(&request->site->writer);
    }
    return sitting_get(request, err) && request_await_writes(request, NULL);
}

// Copies only what an Edit has, so that a report never meets anything else.
static bool copy_edit(const cJSON *given, cJSON *edit, struct draft *draft, struct error *err)
{
    int64_t at_ms = 0;
    int64_t from = 0;
    int64_t to = 0;
    const char *text = NULL;
    if (!json_get_integer(given, "at_ms", 0, 2 * draft->synced_ms, &at_ms, err) ||
        !json_get_integer(given, "from", 0, INT32_MAX, &from, err) ||
        !json_get_integer(given, "to", from, INT32_MAX, &to, err) ||
        !json_get_string(given, "text", &text, err)) {
        return error_prefix(err, "in an edit");
    }
    json_add_integer(edit, "at_ms", at_ms);
    json_add_integer(edit, "from", from);
    json_add_integer(edit, "to", to);
    cJSON_AddStringToObject(edit, "text", text);
    if (json_bool_or(given, "paste", false)) {
        cJSON_AddTrueToObject(edit, "paste");
        draft->pastes++;
    }
    return true;
}

static bool read_edits(const cJSON *given, struct draft *draft, char **text, struct error *err)
{
    if (!cJSON_IsArray(given) || cJSON_GetArraySize(given) > EDITS_MAX) {
        return error_set(err, ERROR_INVALID, "\"edits\" must be a list of at most %d", EDITS_MAX);
    }
    AUTO_JSON cJSON *edits = cJSON_CreateArray();
    for (const cJSON *edit = given->child; edit; edit = edit->next) {
        if (!copy_edit(edit, json_append_object(edits), draft, err)) {
            return false;
        }
    }
    draft->edits = *text = json_print(edits);
    return true;
}

bool draft_put(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    AUTO_FREE char *edits_text = NULL;
    struct sitting sitting;
    if (!request_sitting(request, &sitting, &screen, err) ||
        !sitting_check_work(request, &sitting, &screen, request->parameter, err)) {
        return false;
    }
    struct draft draft = {
        .candidate_id = sitting.id, .problem = request->parameter, .synced_ms = request->now_ms};
    const cJSON *edits = json_member(request->body, "edits");
    json_add_integer(request->reply, "ends_ms", sitting.ends_ms);
    return request_spend(request, &draft_rate, request->caller.name, err) &&
           request_language(request, &draft.language, err) &&
           event_check_language(&screen, draft.language, err) &&
           submit_read_draft(request, &draft.source, err) &&
           json_get_integer(request->body, "revision", 0, INT32_MAX, &draft.base_revision, err) &&
           (!edits || read_edits(edits, &draft, &edits_text, err)) &&
           draft_save(request->db, &draft, request->reply, err);
}
