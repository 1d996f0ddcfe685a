#include "server/dispatch/examinations.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "db/examinations.h"
#include "protocol/examination.h"
#include "server/dispatch/dispatch.h"

#define MOST_PENDING 200
#define PATIENCE_MS (10 * MINUTE_MS)
// Each real job that comes to its judge costs it one.
#define MOST_STARTS 10

struct pending_examination {
    LIST_ENTRY(pending_examination) neighbours;
    int64_t submission_id;
    int64_t user_id;
    int64_t seed;
    bool rejected;
    struct job job;
    char host[CHANNEL_ADDRESS_BYTES]; // that judged it, and so has its problem
    int starts;
    bool running;
    int64_t deadline_ms; // monotonic; 0 once it is over
    char *found;         // a JSON object of the members to add, or NULL
};

#define FOR_PENDING(pending, dispatch)                                                             \
    for (struct pending_examination * (pending) = LIST_FIRST(&(dispatch)->examinations.list),      \
                                      *next_ = NULL;                                               \
         (pending) && (next_ = LIST_NEXT(pending, neighbours), true); (pending) = next_)

void examinations_add(struct dispatch *dispatch, struct dispatched_job *judged)
{
    const struct result *result = judged->result;
    int64_t id = judged->lease.submission_id;
    bool allowed = false;
    if (!result_wants_examining(judged->job.kind, result) ||
        dispatch->setup.settings->without_examinations ||
        !examination_is_allowed(dispatch->db, id, &allowed, &(struct error){0}) || !allowed) {
        return;
    }
    struct pending_examination *added = memory_new(1, sizeof *added);
    *added = (struct pending_examination){.submission_id = id,
                                          .user_id = judged->lease.user_id,
                                          .seed = result->seed,
                                          .rejected = result_is_decided(result),
                                          .job = judged->job,
                                          .deadline_ms = clock_monotonic_ms() + PATIENCE_MS};
    memcpy(added->host, judged->judged_on, sizeof added->host);
    judged->job = (struct job){0};
    added->job.kind = JOB_EXAMINE;
    added->job.has_kind = true;
    added->job.repairs = !judged->lease.for_event;
    added->job.judged = result_for_examining(result);
    LIST_INSERT_HEAD(&dispatch->examinations.list, added, neighbours);
    int count = 0;
    FOR_PENDING(pending, dispatch)
    {
        pending->deadline_ms = ++count > MOST_PENDING ? 0 : pending->deadline_ms;
    }
}

bool examinations_hold(const struct dispatch *dispatch, int64_t submission_id)
{
    FOR_PENDING(pending, dispatch)
    {
        if (pending->submission_id == submission_id) {
            return true;
        }
    }
    return false;
}

int64_t examinations_count(const struct dispatch *dispatch)
{
    int64_t count = 0;
    FOR_PENDING(pending, dispatch)
    {
        count++;
    }
    return count;
}

static void hear_end(void *context, const struct result *result)
{
    struct pending_examination *pending = context;
    pending->running = false;
    if (result || pending->starts == MOST_STARTS) {
        pending->deadline_ms = 0;
    }
    AUTO_JSON cJSON *json = result ? result_to_json(result) : NULL;
    const char *key = pending->rejected ? "cause" : "warning";
    if (json_member(json, key)) {
        AUTO_JSON cJSON *members = cJSON_CreateObject();
        cJSON_AddItemToObject(members, key, cJSON_DetachItemFromObjectCaseSensitive(json, key));
        pending->found = json_print(members);
    }
}

static void drop(struct pending_examination *pending)
{
    LIST_REMOVE(pending, neighbours);
    job_free(&pending->job);
    free(pending->found);
    free(pending);
}

static void conclude(struct dispatch *dispatch, struct pending_examination *pending)
{
    int64_t id = pending->submission_id;
    struct error err;
    if (pending->found &&
        !examination_store(dispatch->db, id, pending->seed, pending->found, &err)) {
        log_warning("the examination of submission %" PRId64 " is lost: %s", id, err.message);
    }
    drop(pending);
    dispatch->setup.on_change(dispatch->setup.context, id);
}

static void start(struct dispatch *dispatch, struct pending_examination *pending)
{
    pending->running =
        idle_start(dispatch, &(struct idle_request){&pending->job, .device = "", .on_end = hear_end,
                                                    .context = pending, .host = pending->host});
    pending->starts += pending->running;
}

void examinations_turn(struct dispatch *dispatch)
{
    int64_t now_ms = clock_monotonic_ms();
    FOR_PENDING(pending, dispatch)
    {
        if (!pending->running && now_ms >= pending->deadline_ms) {
            conclude(dispatch, pending);
        }
    }
    // Rejections go first.
    for (int rejected = 1; rejected >= 0; rejected--) {
        FOR_PENDING(pending, dispatch)
        {
            if (pending->rejected == rejected && !pending->running) {
                start(dispatch, pending);
            }
        }
    }
}

int64_t examinations_deadline_ms(const struct dispatch *dispatch)
{
    int64_t soonest_ms = INT64_MAX;
    FOR_PENDING(pending, dispatch)
    {
        soonest_ms = pending->running ? soonest_ms : MIN(soonest_ms, pending->deadline_ms);
    }
    return soonest_ms;
}

void examinations_forget_user(struct dispatch *dispatch, int64_t user_id)
{
    FOR_PENDING(pending, dispatch)
    {
        pending->deadline_ms = pending->user_id == user_id ? 0 : pending->deadline_ms;
    }
}

void examinations_free(struct dispatch *dispatch)
{
    FOR_PENDING(pending, dispatch)
    {
        drop(pending);
    }
}
