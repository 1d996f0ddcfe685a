#include "server/dispatch/claims.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "fleet/jetstream.h"
#include "fleet/parcel.h"
#include "protocol/message.h"
#include "server/dispatch/remote.h"

// Long enough for a worker that pulled it and died to be passed over.
#define OFFER_LEASES 2

static char *ticket_of(const struct remote *remote, const struct flight *flight)
{
    return string_format("%s-%" PRId64 "-%" PRId64, remote->epoch, flight->lease.submission_id,
                         flight->lease.attempt);
}

static cJSON *message_about(const struct remote *remote, const struct flight *flight,
                            const char *type)
{
    AUTO_FREE char *ticket = ticket_of(remote, flight);
    cJSON *message = message_new(type);
    cJSON_AddStringToObject(message, "ticket", ticket);
    return message;
}

static const struct problem *problem_of(const struct remote *remote, const struct flight *flight)
{
    return catalogue_find(remote->dispatch->setup.catalogue,
                          json_string_or(flight->job, "problem", ""));
}

static void await_claim(struct remote *remote, struct flight *flight, struct model *model)
{
    flight_offer(flight, model);
    flight->deadline_ms = clock_monotonic_ms() + OFFER_LEASES * remote->lease_ms;
}

// A job that is too large for the broker waits there as its heading, and comes with the grant.
static char *print_offer(const struct remote *remote, const struct flight *flight)
{
    AUTO_FREE char *whole = json_print(flight->job);
    // JetStream counts its own headers too.
    if (strlen(whole) + KIB <= remote->post.max_payload_bytes) {
        return TAKE(whole);
    }
    const char *const kept[] = {"id", "ticket", "problem", "problem_version"};
    AUTO_JSON cJSON *heading = message_new("job");
    for (size_t i = 0; i < ARRAY_COUNT(kept); i++) {
        cJSON_AddItemToObject(heading, kept[i],
                              cJSON_Duplicate(json_member(flight->job, kept[i]), false));
    }
    return json_print(heading);
}

void remote_offer(struct remote *remote, struct flight *flight, struct model *model)
{
    AUTO_FREE char *ticket = ticket_of(remote, flight);
    const struct problem *problem = problem_of(remote, flight);
    cJSON_AddStringToObject(flight->job, "ticket", ticket);
    if (problem && !json_member(flight->job, "problem_version")) {
        cJSON_AddStringToObject(flight->job, "problem_version", problem->version);
    }
    AUTO_FREE char *offer = print_offer(remote, flight);
    jetstream_publish(&remote->post, model->device, offer);
    await_claim(remote, flight, model);
}

void remote_cancel(struct remote *remote, const struct flight *flight)
{
    AUTO_JSON cJSON *cancel = message_about(remote, flight, "cancel");
    post_send(&remote->post, flight->seat->host->address, cancel);
}

static void grant(struct remote *remote, const struct flight *flight, const cJSON *claim)
{
    AUTO_JSON cJSON *grant = message_about(remote, flight, "grant");
    const struct problem *problem = problem_of(remote, flight);
    cJSON_AddBoolToObject(grant, "alone", flight->lease.alone);
    if (json_bool_or(claim, "wants_job", false)) {
        cJSON_AddItemReferenceToObject(grant, "job", flight->job);
    }
    if (json_bool_or(claim, "wants_package", false) && problem) {
        cJSON_AddItemToObject(grant, "package", parcel_pack(problem));
    }
    post_send(&remote->post, flight->seat->host->address, grant);
}

static void give_up(struct remote *remote, struct flight *flight)
{
    flight_return(flight);
    remote->dispatch->stirred = true;
}

// The job is still at the broker, which will deliver it again. It may have killed its host, but is
// blamed only once it has run alone, and never for the server's own broken connection.
static void lose_holder(struct remote *remote, struct flight *flight)
{
    bool could_hear = remote->post.connected &&
                      clock_monotonic_ms() - remote->connected_ms > 2 * remote->lease_ms;
    bool blamed = flight->lease.alone && flight->live.stage[0] && could_hear;
    struct model *model = flight->seat->model;
    if (!flight_survive_loss(flight, blamed, "its host fell silent")) {
        remote->dispatch->stirred = true;
    } else if (model) {
        await_claim(remote, flight, model);
    } else {
        give_up(remote, flight);
    }
}

// The flight that a message names, unless its ticket is out of date.
static struct flight *find_flight(const struct remote *remote, const cJSON *message)
{
    int64_t id = 0;
    struct flight *flight = json_get_integer(message, "id", 1, 1LL << 53, &id, &(struct error){0})
                                ? dispatch_flight(remote->dispatch, id)
                                : NULL;
    bool out = flight && (flight->state == FLIGHT_OFFERED || flight->state == FLIGHT_HELD);
    return out && cJSON_Compare(json_member(flight->job, "ticket"), json_member(message, "ticket"),
                                true)
               ? flight
               : NULL;
}

// A host that was given up for lost may go on with a job that nobody else has claimed.
static void settle_holder(struct remote *remote, struct flight *flight, struct seat *seat,
                          bool claims)
{
    // The broker's patience with the last holder may end a moment before ours.
    if (flight->state == FLIGHT_HELD && flight->seat != seat && claims &&
        flight->deadline_ms - clock_monotonic_ms() < remote->lease_ms / 2) {
        lose_holder(remote, flight);
    }
    if (flight->state != FLIGHT_OFFERED) {
        return;
    }
    if (flight->model != seat->model ||
        (claims && seat_is_draining(&remote->dispatch->roster, seat))) {
        give_up(remote, flight);
    } else {
        flight_hold(flight, seat);
    }
}

// Returns the type of the answer, or NULL.
static const char *hear_holder(struct remote *remote, struct flight *flight, const cJSON *message)
{
    flight->deadline_ms = clock_monotonic_ms() + remote->lease_ms;
    if (message_is(message, "ended")) {
        return "repeat";
    }
    if (message_is(message, "holding") || message_is(message, "claim")) {
        if (message_is(message, "claim") && !flight->cancelled) {
            grant(remote, flight, message);
        }
        return flight->cancelled ? "cancel" : NULL;
    }
    dispatch_hear(remote->dispatch, flight, message);
    return flight->state == FLIGHT_HELD ? NULL : "done";
}

void claims_hear(struct remote *remote, struct host *host, const cJSON *message)
{
    int64_t judge = 0;
    if (!json_get_integer(message, "judge", 0, (int64_t)host->seat_count - 1, &judge,
                          &(struct error){0})) {
        return;
    }
    struct seat *seat = host->seats[judge];
    struct flight *flight = find_flight(remote, message);
    if (flight) {
        settle_holder(remote, flight, seat, message_is(message, "claim"));
    }
    const char *answer = "done";
    if (flight && flight->state == FLIGHT_HELD) {
        answer = flight->seat == seat ? hear_holder(remote, flight, message) : "drop";
    }
    const char *ticket = json_string_or(message, "ticket", NULL);
    if (answer && ticket) {
        AUTO_JSON cJSON *reply = message_new(answer);
        cJSON_AddStringToObject(reply, "ticket", ticket);
        post_send(&remote->post, host->address, reply);
    }
}

static bool has_puller(const struct roster *roster, const struct model *model)
{
    bool found = false;
    for (size_t i = 0; i < roster->count && !found; i++) {
        const struct seat *seat = roster->seats[i];
        found = seat->host && seat->model == model && seat_is_judging(roster, seat);
    }
    return found;
}

bool claims_sweep(struct remote *remote, int64_t stalled_ms)
{
    const struct dispatch *dispatch = remote->dispatch;
    int64_t now_ms = clock_monotonic_ms();
    bool unclaimed = false;
    for (size_t i = 0; i < dispatch->flight_count; i++) {
        struct flight *flight = dispatch->flights[i];
        bool held = flight->state == FLIGHT_HELD && flight->seat->host;
        if (!held && flight->state != FLIGHT_OFFERED) {
            continue;
        }
        flight->deadline_ms += stalled_ms;
        bool overdue = now_ms >= flight->deadline_ms;
        if (held && overdue) {
            lose_holder(remote, flight);
        } else if (!held && (overdue || !has_puller(&dispatch->roster, flight->model))) {
            unclaimed |= overdue;
            give_up(remote, flight);
        }
    }
    return unclaimed;
}

void claims_return(struct remote *remote, const struct host *host)
{
    for (size_t i = 0; i < remote->dispatch->flight_count; i++) {
        struct flight *flight = remote->dispatch->flights[i];
        if (host ? flight->seat && flight->seat->host == host : flight->state == FLIGHT_OFFERED) {
            give_up(remote, flight);
        }
    }
}
