#include "fleet/claimed_jobs.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "fleet/jetstream.h"
#include "protocol/job.h"
#include "protocol/message.h"

#define ID_MAX (1LL << 53)
#define TICKET_MAX_BYTES 100

enum claim_state {
    CLAIM_SENT,
    CLAIM_RUNNING,
    CLAIM_ENDED,
};

struct claimed_job {
    LIST_ENTRY(claimed_job) neighbours;
    enum claim_state state;
    cJSON *offer; // as it came from the queue
    char *receipt;
    size_t judge;
    cJSON *reminder; // what the server is told at each beat
};

static struct claimed_job *find(const struct claimed_jobs *claims, const cJSON *message)
{
    struct claimed_job *claimed = LIST_FIRST(&claims->list);
    while (claimed && !cJSON_Compare(json_member(claimed->offer, "ticket"),
                                     json_member(message, "ticket"), true)) {
        claimed = LIST_NEXT(claimed, neighbours);
    }
    return claimed;
}

static void put(cJSON *object, const char *key, cJSON *value)
{
    while (json_member(object, key)) {
        cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    }
    cJSON_AddItemToObject(object, key, value);
}

static void tell(struct claimed_jobs *claims, const struct claimed_job *claimed, cJSON *message)
{
    put(message, "id", cJSON_Duplicate(json_member(claimed->offer, "id"), false));
    put(message, "ticket", cJSON_Duplicate(json_member(claimed->offer, "ticket"), false));
    put(message, "judge", cJSON_CreateNumber((double)claimed->judge));
    channel_send(claims->channel, CHANNEL_SERVER, message);
}

// Takes the reminder.
static void enter(struct claimed_job *claimed, enum claim_state state, cJSON *reminder)
{
    claimed->state = state;
    cJSON_Delete(claimed->reminder);
    claimed->reminder = reminder;
}

static void end(struct claimed_jobs *claims, struct claimed_job *claimed, cJSON *ending)
{
    enter(claimed, CLAIM_ENDED, ending);
    tell(claims, claimed, ending);
}

static void forget(struct claimed_jobs *claims, struct claimed_job *claimed, bool acknowledge)
{
    if (acknowledge) {
        jetstream_acknowledge(claims->channel, claimed->receipt, ACK_DONE);
    }
    supervisor_abandon(claims->supervisor, claimed);
    LIST_REMOVE(claimed, neighbours);
    cJSON_Delete(claimed->offer);
    cJSON_Delete(claimed->reminder);
    free(claimed->receipt);
    free(claimed);
}

bool claimed_jobs_is_new(struct claimed_jobs *claims, const struct delivery *job)
{
    struct error err = {0};
    int64_t id = 0;
    const char *ticket = NULL;
    if (!json_get_integer(job->json, "id", 1, ID_MAX, &id, &err) ||
        !json_get_string(job->json, "ticket", &ticket, &err) || strlen(ticket) > TICKET_MAX_BYTES) {
        log_warning("a job without an id and a ticket is dropped from the queue");
        jetstream_acknowledge(claims->channel, job->receipt, ACK_DONE);
        return false;
    }
    struct claimed_job *known = find(claims, job->json);
    if (known) {
        free(known->receipt);
        known->receipt = string_copy(job->receipt);
    }
    return !known;
}

static bool has_package(struct claimed_jobs *claims, const cJSON *offer)
{
    struct job named = {.problem_slug = json_string_or(offer, "problem", NULL),
                        .problem_version = json_string_or(offer, "problem_version", NULL),
                        .problem_package = json_string_or(offer, "problem_package", NULL)};
    return package_cache_find(&claims->packages, &named);
}

void claimed_jobs_claim(struct claimed_jobs *claims, const struct delivery *job, size_t judge)
{
    struct claimed_job *claimed = memory_new(1, sizeof *claimed);
    *claimed = (struct claimed_job){.offer = cJSON_Duplicate(job->json, true),
                                    .receipt = string_copy(job->receipt),
                                    .judge = judge,
                                    .reminder = message_new("claim")};
    LIST_INSERT_HEAD(&claims->list, claimed, neighbours);
    cJSON_AddBoolToObject(claimed->reminder, "wants_job", !json_member(job->json, "source"));
    cJSON_AddBoolToObject(claimed->reminder, "wants_package", !has_package(claims, job->json));
    tell(claims, claimed, claimed->reminder);
}

int64_t claimed_jobs_room(const struct claimed_jobs *claims, size_t judge)
{
    const struct supervised_judge *own = &claims->supervisor->judges[judge];
    int64_t room = own->report.slots - own->job_count;
    for (const struct claimed_job *claimed = LIST_FIRST(&claims->list); claimed;
         claimed = LIST_NEXT(claimed, neighbours)) {
        room -= claimed->state == CLAIM_SENT && claimed->judge == judge;
    }
    return room;
}

// A path is this host's to give, never the broker's.
static bool prepare_job(struct claimed_jobs *claims, const cJSON *grant, struct job *job,
                        struct error *err)
{
    if (!package_cache_find(&claims->packages, job) &&
        !package_unpack(&claims->packages, job, json_member(grant, "package"), err)) {
        return false;
    }
    const char *folder = package_cache_find(&claims->packages, job);
    free((char *)job->problem_folder);
    job->problem_folder = folder && *folder ? string_copy(folder) : NULL;
    return true;
}

static void start(struct claimed_jobs *claims, struct claimed_job *claimed, const cJSON *grant)
{
    AUTO_JOB struct job job = {0};
    struct error err = {0};
    if (!job_from_json(json_member(grant, "job") ?: claimed->offer, &job, &err) ||
        !prepare_job(claims, grant, &job, &err)) {
        log_warning("a job is declined: %s", err.message);
        cJSON *declined = message_new("declined");
        json_add_text(declined, "message", err.message);
        supervisor_rest(claims->supervisor, claimed->judge, err.message);
        end(claims, claimed, declined);
        return;
    }
    enter(claimed, CLAIM_RUNNING, message_new("holding"));
    supervisor_give(claims->supervisor, claimed->judge,
                    job_message(&job, json_integer(claimed->offer, "id")),
                    json_bool_or(grant, "alone", false), claimed);
}

void claimed_jobs_hear_server(struct claimed_jobs *claims, const cJSON *message)
{
    struct claimed_job *claimed = find(claims, message);
    if (!claimed) {
        return;
    }
    if (message_is(message, "grant") && claimed->state == CLAIM_SENT) {
        start(claims, claimed, message);
    } else if (message_is(message, "cancel") && claimed->state == CLAIM_SENT) {
        end(claims, claimed, message_new("returned"));
    } else if (message_is(message, "cancel")) {
        supervisor_cancel(claims->supervisor, claimed);
    } else if (message_is(message, "repeat")) {
        tell(claims, claimed, claimed->reminder);
    } else if (message_is(message, "done") || message_is(message, "drop")) {
        forget(claims, claimed, message_is(message, "done"));
    }
}

void errands_hear_supervisor(void *claims, void *claimed, const cJSON *message)
{
    AUTO_JSON cJSON *copy = cJSON_Duplicate(message, true);
    if (message_is(message, "declined")) {
        package_cache_clear(&((struct claimed_jobs *)claims)->packages);
    }
    if (supervisor_message_ends_job(message)) {
        end(claims, claimed, TAKE(copy));
    } else {
        tell(claims, claimed, copy);
    }
}

// A result of megabytes on a slow line must not be sent again while it is still on its way. So the
// reminder of an ending is small, and the server asks for what it has missed.
void claimed_jobs_beat(struct claimed_jobs *claims)
{
    for (struct claimed_job *claimed = LIST_FIRST(&claims->list); claimed;
         claimed = LIST_NEXT(claimed, neighbours)) {
        AUTO_JSON cJSON *ended = claimed->state == CLAIM_ENDED ? message_new("ended") : NULL;
        jetstream_acknowledge(claims->channel, claimed->receipt, ACK_WORKING);
        tell(claims, claimed, ended ? ended : claimed->reminder);
    }
}

void claimed_jobs_close(struct claimed_jobs *claims)
{
    for (struct claimed_job *claimed = LIST_FIRST(&claims->list), *next = NULL; claimed;
         claimed = next) {
        next = LIST_NEXT(claimed, neighbours);
        if (claimed->state != CLAIM_ENDED) {
            end(claims, claimed, message_new("returned"));
        }
        forget(claims, claimed, true);
    }
    package_cache_clear(&claims->packages);
}
