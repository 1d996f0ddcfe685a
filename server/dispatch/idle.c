#include "server/dispatch/idle.h"

#include <stdlib.h>

#include "base/text.h"
#include "server/dispatch/dispatch.h"

struct idle_job {
    LIST_ENTRY(idle_job) neighbours;
    enum job_kind kind;
    int64_t user_id;
    idle_ending *on_end;
    void *context;
};

static struct registered_judge *choose_judge(struct dispatch *dispatch,
                                             const struct idle_request *request)
{
    for (size_t i = 0; i < dispatch->supervisor.count; i++) {
        struct registered_judge *judge = dispatch->own_judges[i];
        if (judge && judge_is_judging(&dispatch->registry, judge) &&
            supervisor_is_idle(&dispatch->supervisor, i) &&
            registry_suits(&dispatch->registry, judge->model, request->device) &&
            (judge->model->languages & LANGUAGE_BIT(request->job->language))) {
            return judge;
        }
    }
    return NULL;
}

bool idle_start(struct dispatch *dispatch, const struct idle_request *request)
{
    const struct job *job = request->job;
    for (struct idle_job *earlier = LIST_FIRST(&dispatch->idle.list); earlier;
         earlier = LIST_NEXT(earlier, neighbours)) {
        if (request->user_id && earlier->user_id == request->user_id &&
            earlier->kind == job->kind) {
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
    supervisor_give_idle(&dispatch->supervisor, judge->index,
                         job_message(job, -++dispatch->idle.started), idle);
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
