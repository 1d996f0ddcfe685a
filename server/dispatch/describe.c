// What people and monitors are told of the judges.
#include <string.h>

#include "server/dispatch.h"
#include "server/dispatch/remote.h"

bool dispatch_knows_device(const struct dispatch *dispatch, const char *device)
{
    const struct model *model = roster_model(&dispatch->roster, device);
    return model && model->seats;
}

bool dispatch_device_is_up(const struct dispatch *dispatch, const char *device)
{
    const struct model *model = roster_model(&dispatch->roster, device);
    return model && model->up;
}

bool dispatch_has_judge(const struct dispatch *dispatch, const char *device, const char *toolchain)
{
    bool found = false;
    for (size_t i = 0; i < dispatch->roster.count && !found; i++) {
        const struct seat *seat = dispatch->roster.seats[i];
        found = seat_is_judging(&dispatch->roster, seat) &&
                strcmp(seat->report.device, device) == 0 &&
                strcmp(seat->report.toolchain, toolchain) == 0;
    }
    return found;
}

bool dispatch_check_device(const struct dispatch *dispatch, const char *device, struct error *err)
{
    if (dispatch_knows_device(dispatch, device)) {
        return true;
    }
    AUTO_BUFFER struct buffer known = {0};
    for (size_t i = 0; i < dispatch->roster.model_count; i++) {
        const struct model *model = &dispatch->roster.models[i];
        if (model->seats) {
            buffer_printf(&known, "%s%s", known.bytes ? ", " : "", model->device);
        }
    }
    return error_set(err, ERROR_INVALID, "\"device\" must be one that the site judges on: %s",
                     known.bytes ? buffer_text(&known) : "no device yet");
}

struct dispatch_counts dispatch_count(const struct dispatch *dispatch)
{
    const struct roster *roster = &dispatch->roster;
    struct dispatch_counts counts = {.judges = roster->count};
    for (size_t i = 0; i < roster->count; i++) {
        const struct judge_report *report = &roster->seats[i]->report;
        bool judging = seat_is_judging(roster, roster->seats[i]);
        counts.judges_up += judging;
        counts.judges_down += report->state != JUDGE_UP && report->message[0];
        counts.slots += judging ? (uint64_t)report->slots : 0;
        counts.restarts += (uint64_t)report->restarts;
    }
    return counts;
}

static const char *state_of(const struct roster *roster, const struct seat *seat)
{
    if (seat->report.state != JUDGE_UP) {
        return judge_state_name(seat->report.state);
    }
    if (seat_is_draining(roster, seat)) {
        return "draining";
    }
    return seat->held ? "busy" : "idle";
}

static void describe_work(const struct dispatch *dispatch, const struct seat *seat, cJSON *judge)
{
    json_add_text(judge, "name", seat->name);
    if (seat->report.message[0]) {
        json_add_text(judge, "message", seat->report.message);
    }
    json_add_integer(judge, "restarts", seat->report.restarts);
    json_add_integer(judge, "slots", seat->report.slots);
    json_add_integer(judge, "finished", (int64_t)seat->finished);
    cJSON_AddBoolToObject(judge, "drained", seat->drained);
    cJSON *held = cJSON_AddArrayToObject(judge, "submissions");
    for (size_t i = 0; seat->held && i < dispatch->flight_count; i++) {
        const struct flight *flight = dispatch->flights[i];
        if (flight->seat == seat) {
            cJSON_AddItemToArray(held, cJSON_CreateNumber((double)flight->lease.submission_id));
        }
    }
    cJSON_AddItemToObject(judge, "submission", cJSON_Duplicate(held->child, false));
}

void dispatch_describe(const struct dispatch *dispatch, enum dispatch_audience audience,
                       cJSON *into)
{
    const struct roster *roster = &dispatch->roster;
    cJSON *judges = cJSON_AddArrayToObject(into, "judges");
    for (size_t i = 0; i < roster->count; i++) {
        const struct seat *seat = roster->seats[i];
        cJSON *judge = json_append_object(judges);
        cJSON_AddStringToObject(judge, "state", state_of(roster, seat));
        report_write_identity(&seat->report, judge);
        if (audience == AUDIENCE_ADMIN) {
            describe_work(dispatch, seat, judge);
        }
    }
    if (audience == AUDIENCE_ADMIN && dispatch->remote) {
        remote_describe(dispatch->remote, cJSON_AddObjectToObject(into, "broker"));
    }
    if (audience == AUDIENCE_ADMIN) {
        cJSON_AddBoolToObject(into, "draining", roster->drained);
    }
}

bool dispatch_describe_health(const struct dispatch *dispatch, enum dispatch_audience audience,
                              cJSON *into)
{
    struct dispatch_counts counts = dispatch_count(dispatch);
    bool judging = counts.judges_up && !dispatch->database_retry_ms;
    bool whole = !counts.judges_down && (!dispatch->remote || remote_is_up(dispatch->remote));
    const char *if_judging = whole ? "ok" : "degraded";
    const char *otherwise = dispatch->roster.drained ? "draining" : "not judging";
    cJSON_AddStringToObject(into, "status", judging ? if_judging : otherwise);
    if (dispatch->database_retry_ms) {
        json_add_text(into, "message",
                      audience == AUDIENCE_ADMIN ? dispatch->database_trouble.message
                                                 : "the queue cannot be written");
    }
    dispatch_describe(dispatch, audience, into);
    if (audience != AUDIENCE_ADMIN && dispatch->remote) {
        cJSON_AddBoolToObject(cJSON_AddObjectToObject(into, "broker"), "up",
                              remote_is_up(dispatch->remote));
    }
    return judging;
}
