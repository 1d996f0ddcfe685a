// What people and monitors are told of the judges.
#include <string.h>

#include "server/dispatch/dispatch.h"
#include "server/dispatch/remote.h"

bool dispatch_knows_device(const struct dispatch *dispatch, const char *device)
{
    const struct model *model = registry_model(&dispatch->registry, device);
    return model && model->judges;
}

bool dispatch_device_is_up(const struct dispatch *dispatch, const char *device)
{
    const struct model *model = registry_model(&dispatch->registry, device);
    return model && model->up;
}

static bool is_equipped(const struct registered_judge *judge, const char *toolchain,
                        int64_t cost_model)
{
    return strcmp(judge->report.toolchain, toolchain) == 0 &&
           (!judge->model->emulated || judge->report.cost_model == cost_model);
}

bool dispatch_has_judge(const struct dispatch *dispatch, const char *device, const char *toolchain,
                        int64_t cost_model)
{
    bool found = false;
    for (size_t i = 0; i < dispatch->registry.count && !found; i++) {
        const struct registered_judge *judge = dispatch->registry.judges[i];
        found = judge_is_judging(&dispatch->registry, judge) &&
                strcmp(judge->report.device, device) == 0 &&
                (!toolchain || is_equipped(judge, toolchain, cost_model));
    }
    return found;
}

bool dispatch_check_device(const struct dispatch *dispatch, const char *device, struct error *err)
{
    if (dispatch_knows_device(dispatch, device)) {
        return true;
    }
    AUTO_BUFFER struct buffer known = {0};
    for (size_t i = 0; i < dispatch->registry.model_count; i++) {
        const struct model *model = &dispatch->registry.models[i];
        if (model->judges && model == registry_model(&dispatch->registry, model->device)) {
            buffer_printf(&known, "%s%s", known.bytes ? ", " : "", model->device);
        }
    }
    return error_set(err, ERROR_INVALID, "\"device\" must be one that the site judges on: %s",
                     known.bytes ? buffer_text(&known) : "no device yet");
}

unsigned dispatch_languages(const struct dispatch *dispatch, const char *device)
{
    const struct registry *registry = &dispatch->registry;
    unsigned languages = LANGUAGE_BIT(LANGUAGE_CUDA);
    for (size_t i = 0; i < registry->count; i++) {
        const struct model *model = registry->judges[i]->model;
        if (model && registry_suits(registry, model, device)) {
            languages |= model->languages;
        }
    }
    return languages;
}

bool dispatch_check_languages(const struct dispatch *dispatch, const char *device,
                              unsigned languages, struct error *err)
{
    unsigned lacking = languages & ~LANGUAGE_BIT(LANGUAGE_CUDA);
    lacking = lacking ? lacking & ~dispatch_languages(dispatch, device) : 0;
    if (!lacking) {
        return true;
    }
    const char *title = language_traits(__builtin_ctz(lacking))->title;
    return lacking & ~dispatch_languages(dispatch, "")
               ? error_set(err, ERROR_INVALID,
                           "no judge of this site has %s: its operator can install it", title)
               : error_set(err, ERROR_INVALID, "this site has %s, but not on %s", title,
                           device ?: "a GPU");
}

struct dispatch_counts dispatch_count(const struct dispatch *dispatch)
{
    const struct registry *registry = &dispatch->registry;
    struct dispatch_counts counts = {.judges = registry->count};
    for (size_t i = 0; i < registry->count; i++) {
        const struct judge_report *report = &registry->judges[i]->report;
        bool judging = judge_is_judging(registry, registry->judges[i]);
        counts.judges_up += judging;
        counts.judges_down += report->state != JUDGE_UP && report->message[0];
        counts.slots += judging ? (uint64_t)report->slots : 0;
        counts.restarts += (uint64_t)report->restarts;
    }
    return counts;
}

static const char *state_of(const struct registry *registry, const struct registered_judge *judge)
{
    if (judge->report.state != JUDGE_UP) {
        return judge_state_name(judge->report.state);
    }
    if (judge_is_draining(registry, judge)) {
        return "draining";
    }
    return judge->held ? "busy" : "idle";
}

static void describe_work(const struct dispatch *dispatch, const struct registered_judge *judge,
                          cJSON *into)
{
    json_add_text(into, "name", judge->name);
    if (judge->report.message[0]) {
        json_add_text(into, "message", judge->report.message);
    }
    json_add_integer(into, "restarts", judge->report.restarts);
    json_add_integer(into, "slots", judge->report.slots);
    json_add_integer(into, "finished", (int64_t)judge->finished);
    cJSON_AddBoolToObject(into, "drained", judge->drained);
    cJSON *held = cJSON_AddArrayToObject(into, "submissions");
    for (size_t i = 0; judge->held && i < dispatch->job_count; i++) {
        const struct dispatched_job *dispatched = dispatch->jobs[i];
        if (dispatched->judge == judge) {
            cJSON_AddItemToArray(held, cJSON_CreateNumber((double)dispatched->lease.submission_id));
        }
    }
    cJSON_AddItemToObject(into, "submission", cJSON_Duplicate(held->child, false));
}

void dispatch_describe(const struct dispatch *dispatch, enum dispatch_audience audience,
                       cJSON *into)
{
    const struct registry *registry = &dispatch->registry;
    cJSON *judges = cJSON_AddArrayToObject(into, "judges");
    for (size_t i = 0; i < registry->count; i++) {
        const struct registered_judge *judge = registry->judges[i];
        cJSON *item = json_append_object(judges);
        cJSON_AddStringToObject(item, "state", state_of(registry, judge));
        report_write_identity(&judge->report, item);
        if (audience == AUDIENCE_ADMIN) {
            describe_work(dispatch, judge, item);
        }
    }
    if (audience == AUDIENCE_ADMIN && dispatch->remote) {
        remote_describe(dispatch->remote, cJSON_AddObjectToObject(into, "broker"));
    }
    if (audience == AUDIENCE_ADMIN) {
        cJSON_AddBoolToObject(into, "draining", registry->drained);
    }
}

bool dispatch_describe_health(const struct dispatch *dispatch, enum dispatch_audience audience,
                              cJSON *into)
{
    struct dispatch_counts counts = dispatch_count(dispatch);
    bool judging = counts.judges_up && !dispatch->database_retry_ms;
    bool whole = !counts.judges_down && (!dispatch->remote || remote_is_up(dispatch->remote));
    const char *if_judging = whole ? "ok" : "degraded";
    const char *otherwise = dispatch->registry.drained ? "draining" : "not judging";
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
