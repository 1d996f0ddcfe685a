#include "fleet/errands.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "fleet/jetstream.h"
#include "protocol/message.h"

#define ID_MAX (1LL << 53)
#define TICKET_MAX_BYTES 100

enum errand_state {
    ERRAND_CLAIMED,
    ERRAND_RUNNING,
    ERRAND_ENDED,
};

struct errand {
    LIST_ENTRY(errand) neighbours;
    enum errand_state state;
    cJSON *offer; // as it came from the queue
    char *receipt;
    size_t judge;
    cJSON *reminder; // what the server is told at each beat
};

static struct errand *find(const struct errands *errands, const cJSON *message)
{
    struct errand *errand = LIST_FIRST(&errands->list);
    while (errand && !cJSON_Compare(json_member(errand->offer, "ticket"),
                                    json_member(message, "ticket"), true)) {
        errand = LIST_NEXT(errand, neighbours);
    }
    return errand;
}

static void put(cJSON *object, const char *key, cJSON *value)
{
    while (json_member(object, key)) {
        cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    }
    cJSON_AddItemToObject(object, key, value);
}

static void tell(struct errands *errands, const struct errand *errand, cJSON *message)
{
    put(message, "id", cJSON_Duplicate(json_member(errand->offer, "id"), false));
    put(message, "ticket", cJSON_Duplicate(json_member(errand->offer, "ticket"), false));
    put(message, "judge", cJSON_CreateNumber((double)errand->judge));
    post_send(errands->post, POST_SERVER, message);
}

// Takes the reminder.
static void enter(struct errand *errand, enum errand_state state, cJSON *reminder)
{
    errand->state = state;
    cJSON_Delete(errand->reminder);
    errand->reminder = reminder;
}

static void end(struct errands *errands, struct errand *errand, cJSON *ending)
{
    enter(errand, ERRAND_ENDED, ending);
    tell(errands, errand, ending);
}

static void forget(struct errands *errands, struct errand *errand, bool acknowledge)
{
    if (acknowledge) {
        jetstream_acknowledge(errands->post, errand->receipt, ACK_DONE);
    }
    crew_abandon(errands->crew, errand);
    LIST_REMOVE(errand, neighbours);
    cJSON_Delete(errand->offer);
    cJSON_Delete(errand->reminder);
    free(errand->receipt);
    free(errand);
}

bool errands_is_new(struct errands *errands, const struct letter *job)
{
    struct error err = {0};
    int64_t id = 0;
    const char *ticket = NULL;
    if (!json_get_integer(job->json, "id", 1, ID_MAX, &id, &err) ||
        !json_get_string(job->json, "ticket", &ticket, &err) || strlen(ticket) > TICKET_MAX_BYTES) {
        log_warning("a job without an id and a ticket is dropped from the queue");
        jetstream_acknowledge(errands->post, job->receipt, ACK_DONE);
        return false;
    }
    struct errand *known = find(errands, job->json);
    if (known) {
        free(known->receipt);
        known->receipt = string_copy(job->receipt);
    }
    return !known;
}

// "" where the job needs none.
static const char *problem_folder(struct errands *errands, const cJSON *job)
{
    const char *version = json_string_or(job, "problem_version", NULL);
    return version ? parcel_find(&errands->shelf, json_string_or(job, "problem", ""), version) : "";
}

void errands_claim(struct errands *errands, const struct letter *job, size_t judge)
{
    struct errand *errand = memory_new(1, sizeof *errand);
    *errand = (struct errand){.offer = cJSON_Duplicate(job->json, true),
                              .receipt = string_copy(job->receipt),
                              .judge = judge,
                              .reminder = message_new("claim")};
    LIST_INSERT_HEAD(&errands->list, errand, neighbours);
    cJSON_AddBoolToObject(errand->reminder, "wants_job", !json_member(job->json, "source"));
    cJSON_AddBoolToObject(errand->reminder, "wants_package", !problem_folder(errands, job->json));
    tell(errands, errand, errand->reminder);
}

int64_t errands_room(const struct errands *errands, size_t judge)
{
    const struct crew_judge *own = &errands->crew->judges[judge];
    int64_t room = own->report.slots - own->job_count;
    for (const struct errand *errand = LIST_FIRST(&errands->list); errand;
         errand = LIST_NEXT(errand, neighbours)) {
        room -= errand->state == ERRAND_CLAIMED && errand->judge == judge;
    }
    return room;
}

// A path is this host's to give, never the broker's.
static bool prepare_job(struct errands *errands, const struct errand *errand, const cJSON *grant,
                        cJSON *job, struct error *err)
{
    const char *source = NULL;
    if (!json_get_string(job, "source", &source, err) ||
        (!problem_folder(errands, job) && !parcel_unpack(json_string_or(job, "problem", ""),
                                                         json_string_or(job, "problem_version", ""),
                                                         json_member(grant, "package"), err))) {
        return false;
    }
    const char *folder = problem_folder(errands, job);
    put(job, "type", cJSON_CreateString("job"));
    put(job, "id", cJSON_Duplicate(json_member(errand->offer, "id"), false));
    put(job, "ticket", NULL);
    put(job, "problem_folder", folder && *folder ? cJSON_CreateString(folder) : NULL);
    return true;
}

static void start(struct errands *errands, struct errand *errand, const cJSON *grant)
{
    const cJSON *sent = json_member(grant, "job");
    AUTO_JSON cJSON *job = cJSON_Duplicate(sent ? sent : errand->offer, true);
    struct error err = {0};
    if (!prepare_job(errands, errand, grant, job, &err)) {
        log_warning("a job is declined: %s", err.message);
        cJSON *declined = message_new("declined");
        json_add_text(declined, "message", err.message);
        crew_rest(errands->crew, errand->judge, err.message);
        end(errands, errand, declined);
        return;
    }
    enter(errand, ERRAND_RUNNING, message_new("holding"));
    crew_give(errands->crew, errand->judge, TAKE(job), json_bool_or(grant, "alone", false), errand);
}

void errands_hear_server(struct errands *errands, const cJSON *message)
{
    struct errand *errand = find(errands, message);
    if (!errand) {
        return;
    }
    if (message_is(message, "grant") && errand->state == ERRAND_CLAIMED) {
        start(errands, errand, message);
    } else if (message_is(message, "cancel") && errand->state == ERRAND_CLAIMED) {
        end(errands, errand, message_new("returned"));
    } else if (message_is(message, "cancel")) {
        crew_cancel(errands->crew, errand);
    } else if (message_is(message, "repeat")) {
        tell(errands, errand, errand->reminder);
    } else if (message_is(message, "done") || message_is(message, "drop")) {
        forget(errands, errand, message_is(message, "done"));
    }
}

void errands_hear_crew(void *errands, void *errand, const cJSON *message)
{
    AUTO_JSON cJSON *copy = cJSON_Duplicate(message, true);
    if (message_is(message, "declined")) {
        parcel_shelf_clear(&((struct errands *)errands)->shelf);
    }
    if (crew_message_ends_job(message)) {
        end(errands, errand, TAKE(copy));
    } else {
        tell(errands, errand, copy);
    }
}

// A result of megabytes on a slow line must not be sent again while it is still on its way. So the
// reminder of an ending is small, and the server asks for what it has missed.
void errands_beat(struct errands *errands)
{
    for (struct errand *errand = LIST_FIRST(&errands->list); errand;
         errand = LIST_NEXT(errand, neighbours)) {
        AUTO_JSON cJSON *ended = errand->state == ERRAND_ENDED ? message_new("ended") : NULL;
        jetstream_acknowledge(errands->post, errand->receipt, ACK_WORKING);
        tell(errands, errand, ended ? ended : errand->reminder);
    }
}

void errands_close(struct errands *errands)
{
    for (struct errand *errand = LIST_FIRST(&errands->list), *next = NULL; errand; errand = next) {
        next = LIST_NEXT(errand, neighbours);
        if (errand->state != ERRAND_ENDED) {
            end(errands, errand, message_new("returned"));
        }
        forget(errands, errand, true);
    }
    parcel_shelf_clear(&errands->shelf);
}
