#include "server/dispatch/claims.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "catalogue/package.h"
#include "catalogue/transfer.h"
#include "fleet/jetstream.h"
#include "protocol/message.h"
#include "server/dispatch/remote.h"

// Long enough for a worker that pulled it and died to be passed over.
#define OFFER_LEASES 2

static cJSON *with_ticket(cJSON *message, const struct dispatched_job *dispatched)
{
    cJSON_AddStringToObject(message, "ticket", dispatched->ticket);
    return message;
}

static cJSON *offer_of(const struct job *job, const struct dispatched_job *dispatched)
{
    return with_ticket(job_message(job, dispatched->lease.submission_id), dispatched);
}

static const struct problem *problem_of(const struct remote *remote,
                                        const struct dispatched_job *dispatched)
{
    return catalogue_find(remote->dispatch->setup.catalogue, dispatched->job.problem_slug ?: "");
}

static void await_claim(struct remote *remote, struct dispatched_job *dispatched,
                        struct model *model)
{
    dispatched_job_offer(dispatched, model);
    dispatched->deadline_ms = clock_monotonic_ms() + OFFER_LEASES * remote->lease_ms;
}

// A job that is too large for the broker waits there as its heading, and comes with the grant.
static char *print_offer(const struct remote *remote, const struct dispatched_job *dispatched)
{
    const struct job *job = &dispatched->job;
    AUTO_JSON cJSON *offer = offer_of(job, dispatched);
    AUTO_FREE char *whole = json_print(offer);
    // JetStream counts its own headers too.
    if (strlen(whole) + KIB <= remote->channel.max_payload_bytes) {
        return TAKE(whole);
    }
    AUTO_JSON cJSON *heading = offer_of(&(struct job){.problem_slug = job->problem_slug,
                                                      .problem_version = job->problem_version,
                                                      .problem_package = job->problem_package},
                                        dispatched);
    return json_print(heading);
}

void remote_offer(struct remote *remote, struct dispatched_job *dispatched, struct model *model)
{
    const struct problem *problem = problem_of(remote, dispatched);
    dispatched->ticket = string_format("%s-%" PRId64 "-%" PRId64, remote->epoch,
                                       dispatched->lease.submission_id, dispatched->lease.attempt);
    if (problem && !dispatched->job.problem_version && !dispatched->job.problem_package) {
        dispatched->job.problem_version = string_copy(problem->version);
    }
    AUTO_FREE char *offer = print_offer(remote, dispatched);
    AUTO_FREE char *queue = jetstream_queue_name(model->device, model->languages);
    jetstream_publish(&remote->channel, queue, offer);
    await_claim(remote, dispatched, model);
}

void remote_cancel(struct remote *remote, const struct dispatched_job *dispatched)
{
    AUTO_JSON cJSON *cancel = with_ticket(message_new("cancel"), dispatched);
    channel_send(&remote->channel, dispatched->judge->host->address, cancel);
}

// NULL where the site has no such problem.
static cJSON *pack(const struct remote *remote, const struct dispatched_job *dispatched)
{
    const struct job *job = &dispatched->job;
    if (job->problem_package) {
        AUTO_FREE char *folder = package_path(remote->dispatch->setup.packages_folder,
                                              job->problem_package, job->problem_slug);
        return package_pack(folder);
    }
    const struct problem *problem = problem_of(remote, dispatched);
    return problem ? package_pack(problem->folder) : NULL;
}

static void grant(struct remote *remote, const struct dispatched_job *dispatched,
                  const cJSON *claim)
{
    AUTO_JSON cJSON *grant = with_ticket(message_new("grant"), dispatched);
    cJSON_AddBoolToObject(grant, "alone", dispatched->lease.alone);
    if (json_bool_or(claim, "wants_job", false)) {
        cJSON_AddItemToObject(grant, "job", offer_of(&dispatched->job, dispatched));
    }
    if (json_bool_or(claim, "wants_package", false)) {
        cJSON_AddItemToObject(grant, "package", pack(remote, dispatched));
    }
    channel_send(&remote->channel, dispatched->judge->host->address, grant);
}

static void give_up(struct remote *remote, struct dispatched_job *dispatched)
{
    dispatched_job_return(dispatched);
    remote->dispatch->stirred = true;
}

// The job is still at the broker, which will deliver it again. It may have killed its host, but is
// blamed only once it has run alone, and never for the server's own broken connection.
static void lose_holder(struct remote *remote, struct dispatched_job *dispatched)
{
    bool could_hear = remote->channel.connected &&
                      clock_monotonic_ms() - remote->connected_ms > 2 * remote->lease_ms;
    bool blamed = dispatched->lease.alone && dispatched->live.stage[0] && could_hear;
    struct model *model = dispatched->judge->model;
    if (!dispatched_job_survive_loss(dispatched, blamed, "its host fell silent")) {
        remote->dispatch->stirred = true;
    } else if (model) {
        await_claim(remote, dispatched, model);
    } else {
        give_up(remote, dispatched);
    }
}

// The job that a message names, unless its ticket is out of date.
static struct dispatched_job *find_job(const struct remote *remote, const cJSON *message)
{
    int64_t id = 0;
    struct dispatched_job *dispatched =
        json_get_integer(message, "id", 1, 1LL << 53, &id, &(struct error){0})
            ? dispatch_find_job(remote->dispatch, id)
            : NULL;
    bool out = dispatched &&
               (dispatched->state == DISPATCHED_OFFERED || dispatched->state == DISPATCHED_HELD);
    return out && dispatched->ticket &&
                   strcmp(dispatched->ticket, json_string_or(message, "ticket", "")) == 0
               ? dispatched
               : NULL;
}

// A host that was given up for lost may go on with a job that nobody else has claimed.
static void settle_holder(struct remote *remote, struct dispatched_job *dispatched,
                          struct registered_judge *judge, bool claims)
{
    // The broker's patience with the last holder may end a moment before ours.
    if (dispatched->state == DISPATCHED_HELD && dispatched->judge != judge && claims &&
        dispatched->deadline_ms - clock_monotonic_ms() < remote->lease_ms / 2) {
        lose_holder(remote, dispatched);
    }
    if (dispatched->state != DISPATCHED_OFFERED) {
        return;
    }
    if (dispatched->model != judge->model ||
        (claims && judge_is_draining(&remote->dispatch->registry, judge))) {
        give_up(remote, dispatched);
    } else {
        dispatched_job_hold(dispatched, judge);
    }
}

// Returns the type of the answer, or NULL.
static const char *hear_holder(struct remote *remote, struct dispatched_job *dispatched,
                               const cJSON *message)
{
    dispatched->deadline_ms = clock_monotonic_ms() + remote->lease_ms;
    if (message_is(message, "ended")) {
        return "repeat";
    }
    if (message_is(message, "holding") || message_is(message, "claim")) {
        if (message_is(message, "claim") && !dispatched->cancelled) {
            grant(remote, dispatched, message);
        }
        return dispatched->cancelled ? "cancel" : NULL;
    }
    dispatch_hear(remote->dispatch, dispatched, message);
    return dispatched->state == DISPATCHED_HELD ? NULL : "done";
}

void claims_hear(struct remote *remote, struct host *host, const cJSON *message)
{
    int64_t index = 0;
    if (!json_get_integer(message, "judge", 0, (int64_t)host->judge_count - 1, &index,
                          &(struct error){0})) {
        return;
    }
    struct registered_judge *judge = host->judges[index];
    struct dispatched_job *dispatched = find_job(remote, message);
    if (dispatched) {
        settle_holder(remote, dispatched, judge, message_is(message, "claim"));
    }
    const char *answer = "done";
    if (dispatched && dispatched->state == DISPATCHED_HELD) {
        answer = dispatched->judge == judge ? hear_holder(remote, dispatched, message) : "drop";
    }
    const char *ticket = json_string_or(message, "ticket", NULL);
    if (answer && ticket) {
        AUTO_JSON cJSON *reply = message_new(answer);
        cJSON_AddStringToObject(reply, "ticket", ticket);
        channel_send(&remote->channel, host->address, reply);
    }
}

static bool has_puller(const struct registry *registry, const struct model *model)
{
    bool found = false;
    for (size_t i = 0; i < registry->count && !found; i++) {
        const struct registered_judge *judge = registry->judges[i];
        found = judge->host && judge->model == model && judge_is_judging(registry, judge);
    }
    return found;
}

bool claims_sweep(struct remote *remote, int64_t stalled_ms)
{
    const struct dispatch *dispatch = remote->dispatch;
    int64_t now_ms = clock_monotonic_ms();
    bool unclaimed = false;
    for (size_t i = 0; i < dispatch->job_count; i++) {
        struct dispatched_job *dispatched = dispatch->jobs[i];
        bool held = dispatched->state == DISPATCHED_HELD && dispatched->judge->host;
        if (!held && dispatched->state != DISPATCHED_OFFERED) {
            continue;
        }
        dispatched->deadline_ms += stalled_ms;
        bool overdue = now_ms >= dispatched->deadline_ms;
        if (held && overdue) {
            lose_holder(remote, dispatched);
        } else if (!held && (overdue || !has_puller(&dispatch->registry, dispatched->model))) {
            unclaimed |= overdue;
            give_up(remote, dispatched);
        }
    }
    return unclaimed;
}

void claims_return(struct remote *remote, const struct host *host)
{
    for (size_t i = 0; i < remote->dispatch->job_count; i++) {
        struct dispatched_job *dispatched = remote->dispatch->jobs[i];
        if (host ? dispatched->judge && dispatched->judge->host == host
                 : dispatched->state == DISPATCHED_OFFERED) {
            give_up(remote, dispatched);
        }
    }
}
