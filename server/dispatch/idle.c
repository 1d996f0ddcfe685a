#include "server/dispatch/idle.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "protocol/message.h"
#include "server/dispatch/claims.h"

#define HOST_PATIENCE_MS (2 * MINUTE_MS)

struct idle_job {
    LIST_ENTRY(idle_job) neighbours;
    enum job_kind kind;
    int64_t user_id;
    idle_ending *on_end;
    void *context;
    // Of one that a worker has.
    char host[CHANNEL_ADDRESS_BYTES];
    size_t judge;
    int64_t id;
    int64_t deadline_ms; // monotonic
};

static bool suits(const struct dispatch *dispatch, const struct registered_judge *judge,
                  const struct idle_request *request)
{
    return judge && judge_is_judging(&dispatch->registry, judge) &&
           registry_suits(&dispatch->registry, judge->model, request->device) &&
           (judge->model->languages & LANGUAGE_BIT(request->job->language));
}

static struct registered_judge *choose_on_host(struct dispatch *dispatch,
                                               const struct idle_request *request,
                                               const struct host *host)
{
    for (size_t i = 0; host && i < host->judge_count; i++) {
        struct registered_judge *judge = host->judges[i];
        bool is_free = suits(dispatch, judge, request) && !judge->held && !judge->report.paused &&
                       !judge->model->offered;
        for (const struct idle_job *idle = LIST_FIRST(&dispatch->idle.list); is_free && idle;
             idle = LIST_NEXT(idle, neighbours)) {
            is_free = idle->kind != request->job->kind || idle->judge != i ||
                      strcmp(idle->host, host->address) != 0;
        }
        if (is_free) {
            return judge;
        }
    }
    return NULL;
}

static void send_to_host(struct dispatch *dispatch, const struct registered_judge *judge,
                         struct idle_job *idle, cJSON *job)
{
    memcpy(idle->host, judge->host->address, sizeof idle->host);
    idle->judge = judge->index;
    idle->deadline_ms = clock_monotonic_ms() + HOST_PATIENCE_MS;
    AUTO_JSON cJSON *message = message_new("idle");
    json_add_integer(message, "judge", (int64_t)judge->index);
    cJSON_AddItemToObject(message, "job", job);
    channel_send(&dispatch->remote->channel, idle->host, message);
}

static struct registered_judge *choose_judge(struct dispatch *dispatch,
                                             const struct idle_request *request)
{
    if (request->host && *request->host) {
        return choose_on_host(dispatch, request,
                              hosts_find(&dispatch->remote->hosts, request->host));
    }
    for (size_t i = 0; i < dispatch->supervisor.count; i++) {
        struct registered_judge *judge = dispatch->own_judges[i];
        if (suits(dispatch, judge, request) &&
            supervisor_is_idle(&dispatch->supervisor, i, request->job->kind)) {
            return judge;
        }
    }
    struct registered_judge *found = NULL;
    for (const struct host *host =
             dispatch->remote && !request->host ? LIST_FIRST(&dispatch->remote->hosts.list) : NULL;
         host && !found; host = LIST_NEXT(host, neighbours)) {
        found = choose_on_host(dispatch, request, host);
    }
    return found;
}

bool idle_start(struct dispatch *dispatch, const struct idle_request *request)
{
    const struct job *job = request->job;
    for (struct idle_job *earlier = LIST_FIRST(&dispatch->idle.list); earlier;
         earlier = LIST_NEXT(earlier, neighbours)) {
        if (request->user_id && earlier->user_id == request->user_id &&
            earlier->kind == job->kind) {
            if (earlier->host[0]) {
                return false;
            }
            supervisor_cancel(&dispatch->supervisor, earlier);
        }
    }
    struct registered_judge *judge = choose_judge(dispatch, request);
    if (!judge) {
        return false;
    }
    struct idle_job *idle = memory_new(1, sizeof *idle);
    *idle = (struct idle_job){.kind = job->kind,
                              .user_id = request->user_id,
                              .on_end = request->on_end,
                              .context = request->context};
    LIST_INSERT_HEAD(&dispatch->idle.list, idle, neighbours);
    // Below zero, no id is a submission's.
    idle->id = -++dispatch->idle.started;
    if (judge->host) {
        send_to_host(dispatch, judge, idle, job_message(job, idle->id));
    } else {
        supervisor_give_idle(&dispatch->supervisor, judge->index, job_message(job, idle->id), idle);
    }
    judge_note_source(judge, text_hash(job->source));
    return true;
}

static void end(struct idle_job *idle, const struct result *result)
{
    LIST_REMOVE(idle, neighbours);
    idle->on_end(idle->context, result);
    free(idle);
}

void idle_end_all(struct dispatch *dispatch)
{
    for (struct idle_job *idle = LIST_FIRST(&dispatch->idle.list), *next = NULL; idle;
         idle = next) {
        next = LIST_NEXT(idle, neighbours);
        supervisor_abandon(&dispatch->supervisor, idle);
        end(idle, NULL);
    }
}

void idle_sweep(struct dispatch *dispatch)
{
    for (struct idle_job *idle = LIST_FIRST(&dispatch->idle.list), *next = NULL; idle;
         idle = next) {
        next = LIST_NEXT(idle, neighbours);
        if (idle->host[0] && clock_monotonic_ms() >= idle->deadline_ms) {
            end(idle, NULL);
        }
    }
}

void idle_hear_host(struct dispatch *dispatch, const char *address, const cJSON *message)
{
    struct idle_job *idle = LIST_FIRST(&dispatch->idle.list);
    while (idle && (idle->id != json_integer(message, "id") || strcmp(idle->host, address) != 0)) {
        idle = LIST_NEXT(idle, neighbours);
    }
    idle_hear(dispatch, idle, json_member(message, "ending"));
}

bool idle_hear(struct dispatch *dispatch, const void *owner, const cJSON *message)
{
    struct idle_job *idle = LIST_FIRST(&dispatch->idle.list);
    while (idle && idle != owner) {
        idle = LIST_NEXT(idle, neighbours);
    }
    if (!idle || !supervisor_message_ends_job(message)) {
        return idle != NULL;
    }
    AUTO_RESULT struct result result = {0};
    bool is_done = message_is(message, "result") &&
                   result_from_json(json_member(message, "result"), &result, &(struct error){0}) &&
                   result.verdict != VERDICT_CANCELLED && result.verdict != VERDICT_JUDGE_ERROR;
    end(idle, is_done ? &result : NULL);
    return true;
}
