#include "fleet/idle_jobs.h"

#include <stdlib.h>

#include "protocol/job.h"
#include "protocol/message.h"

struct host_idle_job {
    LIST_ENTRY(host_idle_job) neighbours;
    int64_t id;
};

static void tell_end(struct channel *channel, int64_t id, const cJSON *ending)
{
    AUTO_JSON cJSON *message = message_new("idle_end");
    json_add_integer(message, "id", id);
    cJSON_AddItemToObject(message, "ending", cJSON_Duplicate(ending, true));
    channel_send(channel, CHANNEL_SERVER, message);
}

void host_idle_start(struct host_idle_jobs *jobs, struct claimed_jobs *claims, const cJSON *message)
{
    const cJSON *asked = json_member(message, "job");
    int64_t id = json_integer(asked, "id");
    int64_t judge = 0;
    struct error ignored;
    AUTO_JOB struct job job = {0};
    const char *folder = NULL;
    if (!json_get_integer(message, "judge", 0, (int64_t)claims->supervisor->count - 1, &judge,
                          &ignored) ||
        !job_from_json(asked, &job, &ignored) ||
        !supervisor_is_idle(claims->supervisor, (size_t)judge, job.kind) ||
        !(folder = package_cache_find(&claims->packages, &job))) {
        AUTO_JSON cJSON *returned = message_new("returned");
        tell_end(claims->channel, id, returned);
        return;
    }
    // A path is this host's to give, never the broker's.
    free((char *)job.problem_folder);
    job.problem_folder = *folder ? string_copy(folder) : NULL;
    struct host_idle_job *started = memory_new(1, sizeof *started);
    started->id = id;
    LIST_INSERT_HEAD(&jobs->list, started, neighbours);
    supervisor_give_idle(claims->supervisor, (size_t)judge, job_message(&job, id), started);
}

bool host_idle_hear(struct host_idle_jobs *jobs, struct channel *channel, const void *owner,
                    const cJSON *message)
{
    struct host_idle_job *job = LIST_FIRST(&jobs->list);
    while (job && job != owner) {
        job = LIST_NEXT(job, neighbours);
    }
    bool is_own = job != NULL;
    if (job && supervisor_message_ends_job(message)) {
        tell_end(channel, job->id, message);
        LIST_REMOVE(job, neighbours);
        free(job);
    }
    return is_own;
}

void host_idle_free(struct host_idle_jobs *jobs)
{
    for (struct host_idle_job *job = LIST_FIRST(&jobs->list), *next = NULL; job; job = next) {
        next = LIST_NEXT(job, neighbours);
        free(job);
    }
    LIST_INIT(&jobs->list);
}
