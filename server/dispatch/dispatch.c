#include "server/dispatch/dispatch.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "db/settings.h"
#include "server/dispatch/advance.h"
#include "server/dispatch/remote.h"

#define DATABASE_RETRY_MS 1000
// Everybody's place moves with every job, so a long queue is told less often: 5,000 each 500 ms.
#define PLACES_TOLD_PER_MS 10

struct dispatched_job *dispatch_find_job(const struct dispatch *dispatch, int64_t id)
{
    for (size_t i = 0; i < dispatch->job_count; i++) {
        if (dispatch->jobs[i]->lease.submission_id == id) {
            return dispatch->jobs[i];
        }
    }
    return NULL;
}

void dispatch_queue_changed(struct dispatch *dispatch)
{
    dispatch->stirred = true;
    dispatch->places_due_ms = dispatch->places_told_ms + dispatch->waiting / PLACES_TOLD_PER_MS;
}

void dispatch_hear(struct dispatch *dispatch, struct dispatched_job *dispatched,
                   const cJSON *message)
{
    dispatched_job_hear(dispatched, message);
    if (dispatched->state == DISPATCHED_HELD) {
        dispatch->setup.on_change(dispatch->setup.context, dispatched->lease.submission_id);
    } else {
        dispatch->stirred = true;
    }
}

static void hear_supervisor(void *dispatch, void *owner, const cJSON *message)
{
    if (!idle_hear(dispatch, owner, message)) {
        dispatch_hear(dispatch, owner, message);
    }
}

static void copy_supervisor_reports(struct dispatch *dispatch)
{
    struct supervisor *supervisor = &dispatch->supervisor;
    for (size_t i = 0; supervisor->changed && i < supervisor->count; i++) {
        struct registered_judge **judge = &dispatch->own_judges[i];
        *judge = *judge ? *judge : registry_add(&dispatch->registry, "local", i);
        registry_update(&dispatch->registry, *judge, &supervisor->judges[i].report);
    }
    supervisor->changed = false;
}

static void tally(struct dispatch *dispatch)
{
    struct registry *registry = &dispatch->registry;
    registry_tally(registry);
    AUTO_JSON cJSON *devices = cJSON_CreateArray();
    for (size_t i = 0; i < registry->model_count; i++) {
        const struct model *model = &registry->models[i];
        if (model->up && model == registry_model(registry, model->device)) {
            json_append_format(devices, "%s", model->device);
        }
    }
    free(dispatch->devices_up);
    dispatch->devices_up = json_print(devices);
    dispatch->stirred = true;
    dispatch->device_noted = false;
}

static void return_declined(struct dispatch *dispatch, int64_t now_ms)
{
    for (size_t i = 0; i < dispatch->job_count; i++) {
        struct dispatched_job *dispatched = dispatch->jobs[i];
        if (dispatched->state == DISPATCHED_DECLINED && now_ms >= dispatched->deadline_ms) {
            dispatched_job_return(dispatched);
            dispatch->stirred = true;
        }
    }
}

static bool tell_places(struct dispatch *dispatch, int64_t now_ms, struct error *err)
{
    dispatch->places_due_ms = INT64_MAX;
    dispatch->places_told_ms = now_ms;
    dispatch->setup.on_change(dispatch->setup.context, 0);
    return queue_count_waiting(dispatch->db, &dispatch->waiting, err);
}

static bool recover(struct dispatch *dispatch, struct error *err)
{
    if (dispatch->recovered) {
        return true;
    }
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    bool ok = queue_recover(dispatch->db, found, err);
    const cJSON *cancelled = json_member(found, "cancelled");
    const cJSON *id = NULL;
    cJSON_ArrayForEach (id, cancelled) {
        ok = ok && advance_cancel_waiting(dispatch, (int64_t)id->valuedouble, err);
    }
    dispatch_queue_changed(dispatch);
    dispatch->recovered = ok;
    return ok;
}

static bool note_device(struct dispatch *dispatch, struct error *err)
{
    const struct registered_judge *typical =
        dispatch->device_noted ? NULL : registry_typical(&dispatch->registry);
    dispatch->device_noted = !typical || settings_set_device(dispatch->db, typical->report.device,
                                                             typical->report.toolchain, err);
    return dispatch->device_noted;
}

static void move_queue(struct dispatch *dispatch, int64_t now_ms)
{
    struct error err = {0};
    bool moved =
        recover(dispatch, &err) && note_device(dispatch, &err) && advance_queue(dispatch, &err);
    if (moved && dispatch->database_retry_ms) {
        log_info("the queue moves again");
    } else if (!moved && strcmp(err.message, dispatch->database_trouble.message) != 0) {
        log_error("the queue is held up: %s", err.message);
    }
    dispatch->database_trouble = moved ? (struct error){0} : err;
    dispatch->database_retry_ms = moved ? 0 : now_ms + DATABASE_RETRY_MS;
}

static void use_database(struct dispatch *dispatch, int64_t now_ms)
{
    if (dispatch->stirred && now_ms >= dispatch->database_retry_ms) {
        move_queue(dispatch, now_ms);
    }
    struct error err = {0};
    if (now_ms >= dispatch->places_due_ms && !tell_places(dispatch, now_ms, &err)) {
        log_error("cannot count the queue: %s", err.message);
    }
}

size_t dispatch_watch(const struct dispatch *dispatch, struct pollfd *watched)
{
    watched[0] = (struct pollfd){dispatch->remote ? remote_fd(dispatch->remote) : -1, POLLIN, 0};
    return 1 + supervisor_watch(&dispatch->supervisor, watched + 1);
}

bool dispatch_turn(struct dispatch *dispatch, const struct pollfd *watched, struct error *err)
{
    if (!supervisor_turn(&dispatch->supervisor, watched + 1, err) ||
        (dispatch->remote && !remote_turn(dispatch->remote, err))) {
        return false;
    }
    copy_supervisor_reports(dispatch);
    if (dispatch->registry.changed) {
        tally(dispatch);
    }
    int64_t now_ms = clock_monotonic_ms();
    return_declined(dispatch, now_ms);
    use_database(dispatch, now_ms);
    examinations_turn(dispatch);
    return true;
}

int64_t dispatch_deadline_ms(const struct dispatch *dispatch)
{
    int64_t deadlines_ms[] = {
        supervisor_deadline_ms(&dispatch->supervisor),
        examinations_deadline_ms(dispatch),
        dispatch->remote ? remote_deadline_ms(dispatch->remote) : INT64_MAX,
        dispatch->stirred ? dispatch->database_retry_ms : INT64_MAX,
        dispatch->registry.changed ? 0 : dispatch->places_due_ms,
    };
    return clock_soonest_ms(deadlines_ms, ARRAY_COUNT(deadlines_ms));
}

bool dispatch_has_started(const struct dispatch *dispatch)
{
    return (!dispatch->supervisor.count || dispatch->supervisor.was_ready) &&
           (!dispatch->remote || remote_has_started(dispatch->remote));
}

static bool read_drains(struct dispatch *dispatch, struct error *err)
{
    cJSON *drains = NULL;
    if (!settings_get_drained(dispatch->db, &drains, err)) {
        return false;
    }
    registry_set_drains(&dispatch->registry, drains);
    return true;
}

bool dispatch_start(struct dispatch *dispatch, struct db *db, const struct dispatch_setup *setup,
                    struct error *err)
{
    const struct server_settings *settings = setup->settings;
    *dispatch = (struct dispatch){.db = db, .setup = *setup, .devices_up = string_copy("[]")};
    supervisor_start(
        &dispatch->supervisor,
        &(struct supervisor_settings){.command = settings->judge_command,
                                      .silence_limit_ms = settings->judge_silence_limit_ms,
                                      .hear = hear_supervisor,
                                      .context = dispatch});
    dispatch_queue_changed(dispatch);
    if (!read_drains(dispatch, err)) {
        return false;
    }
    for (const cJSON *drain = dispatch->registry.drains->child; drain; drain = drain->next) {
        log_warning("%s is drained, and starts no job until an admin undoes that",
                    drain->string[0] ? drain->string : "the site");
    }
    return !settings->broker || remote_open(dispatch, &dispatch->remote, err);
}

void dispatch_stop(struct dispatch *dispatch)
{
    supervisor_stop(&dispatch->supervisor);
    remote_close(&dispatch->remote);
    for (; dispatch->job_count; dispatch->job_count--) {
        dispatched_job_free(dispatch->jobs[dispatch->job_count - 1]);
    }
    examinations_free(dispatch);
    free(TAKE(dispatch->jobs));
    free(TAKE(dispatch->devices_up));
    registry_free(&dispatch->registry);
}

static void cancel_job(struct dispatch *dispatch, struct dispatched_job *dispatched)
{
    dispatched->cancelled = true;
    if (dispatched->state == DISPATCHED_HELD && dispatched->judge->host) {
        remote_cancel(dispatch->remote, dispatched);
    } else if (dispatched->state == DISPATCHED_HELD) {
        supervisor_cancel(&dispatch->supervisor, dispatched);
    } else if (!dispatched->result) {
        dispatched_job_return(dispatched);
        dispatch->stirred = true;
    }
}

bool dispatch_cancel(struct dispatch *dispatch, int64_t id, struct error *err)
{
    struct dispatched_job *dispatched = dispatch_find_job(dispatch, id);
    if (!dispatched) {
        return recover(dispatch, err) && advance_cancel_waiting(dispatch, id, err);
    }
    if (!queue_mark_cancelled(dispatch->db, &dispatched->lease, err)) {
        return false;
    }
    cancel_job(dispatch, dispatched);
    return true;
}

void dispatch_forget_user(struct dispatch *dispatch, int64_t user_id)
{
    examinations_forget_user(dispatch, user_id);
    for (size_t i = 0; i < dispatch->job_count; i++) {
        if (dispatch->jobs[i]->lease.user_id == user_id) {
            cancel_job(dispatch, dispatch->jobs[i]);
        }
    }
    dispatch_queue_changed(dispatch);
}

static bool knows_judge(const struct registry *registry, const char *name)
{
    bool found = *name && json_member(registry->drains, name);
    for (size_t i = 0; i < registry->count && !found; i++) {
        found = strcmp(registry->judges[i]->name, name) == 0;
    }
    return found;
}

bool dispatch_drain(struct dispatch *dispatch, const char *judge, bool drained, struct error *err)
{
    if (judge && !knows_judge(&dispatch->registry, judge)) {
        return error_set(err, ERROR_NOT_FOUND, "there is no judge \"%.80s\"", judge);
    }
    if (!settings_set_drained(dispatch->db, judge ? judge : "", drained, err) ||
        !read_drains(dispatch, err)) {
        return false;
    }
    if (judge && dispatch->remote) {
        remote_tell_hosts(dispatch->remote);
    }
    return true;
}

void dispatch_begin_stopping(struct dispatch *dispatch)
{
    dispatch->registry.stopping = dispatch->registry.drained = dispatch->registry.changed = true;
}
