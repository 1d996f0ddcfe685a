#include "server/dispatch/remote.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "fleet/jetstream.h"
#include "protocol/message.h"
#include "server/dispatch/claims.h"

#define BEATS_IN_A_LEASE 5

static int64_t beat_ms(const struct remote *remote)
{
    return MIN(BEAT_MAX_MS, remote->lease_ms / BEATS_IN_A_LEASE);
}

static void welcome(struct remote *remote, const struct host *host)
{
    AUTO_JSON cJSON *welcome = message_new("welcome");
    AUTO_FREE char *queues = string_format("%s-%" PRIu64, remote->epoch, remote->queues_made);
    json_add_integer(welcome, "beat_ms", beat_ms(remote));
    cJSON_AddStringToObject(welcome, "queues", queues);
    cJSON *drained = cJSON_AddArrayToObject(welcome, "drained");
    for (size_t i = 0; i < host->judge_count; i++) {
        cJSON_AddItemToArray(drained, cJSON_CreateBool(host->judges[i]->drained));
    }
    channel_send(&remote->channel, host->address, welcome);
}

void remote_tell_hosts(struct remote *remote)
{
    for (const struct host *host = LIST_FIRST(&remote->hosts.list); host;
         host = LIST_NEXT(host, neighbours)) {
        welcome(remote, host);
    }
}

static void make_queue(struct remote *remote, const struct model *model)
{
    if (remote->has_stream && model && !model->has_queue) {
        AUTO_FREE char *name = jetstream_queue_name(model->device, model->languages);
        jetstream_make_queue(&remote->channel, name, remote->lease_ms);
    }
}

// They are made again at the next beat.
static void doubt_queues(struct remote *remote)
{
    struct registry *registry = &remote->dispatch->registry;
    remote->has_stream = false;
    for (size_t i = 0; i < registry->model_count; i++) {
        registry->models[i].has_queue = false;
    }
}

static void hear_queue_made(struct remote *remote, const char *name)
{
    struct registry *registry = &remote->dispatch->registry;
    for (struct model *model = registry->models; model < registry->models + registry->model_count;
         model++) {
        AUTO_FREE char *own = jetstream_queue_name(model->device, model->languages);
        if (model->has_queue || strcmp(own, name) != 0) {
            continue;
        }
        model->has_queue = remote->dispatch->stirred = true;
        remote->queues_made++;
        remote->complaint[0] = '\0';
        remote_tell_hosts(remote);
    }
}

static void hear_answer(struct remote *remote, const struct delivery *answer)
{
    const char *complaint = jetstream_complaint(answer->json);
    if (complaint) {
        if (strncmp(complaint, remote->complaint, sizeof remote->complaint - 1) != 0) {
            log_error("JetStream refuses: %s", complaint);
        }
        snprintf(remote->complaint, sizeof remote->complaint, "%s", complaint);
        doubt_queues(remote);
        claims_return(remote, NULL);
    } else if (strcmp(answer->origin, ANSWER_STREAM) == 0) {
        const struct registry *registry = &remote->dispatch->registry;
        remote->has_stream = true;
        remote->complaint[0] = '\0';
        for (size_t i = 0; i < registry->model_count; i++) {
            make_queue(remote, &registry->models[i]);
        }
    } else if (strcmp(answer->origin, ANSWER_PUBLISHED) != 0) {
        hear_queue_made(remote, answer->origin);
    }
}

static void hear_status(struct remote *remote, const struct delivery *delivery)
{
    struct host *host = NULL;
    struct error err = {0};
    if (!hosts_hear_status(&remote->hosts, delivery->origin, delivery->json, &host, &err)) {
        log_warning("the status of %s is refused: %s", delivery->origin, err.message);
        return;
    }
    for (size_t i = 0; i < host->judge_count; i++) {
        make_queue(remote, host->judges[i]->model);
    }
    welcome(remote, host);
}

// A host that is unknown or lost repeats itself after its next status.
static void hear_host(struct remote *remote, const struct delivery *delivery)
{
    struct host *host = hosts_find(&remote->hosts, delivery->origin);
    if (message_is(delivery->json, "status")) {
        hear_status(remote, delivery);
    } else if (host && message_is(delivery->json, "goodbye")) {
        log_info("the worker %s has left", host->name);
        claims_return(remote, host);
        host_remove(&remote->hosts, host);
    } else if (message_is(delivery->json, "idle_end")) {
        idle_hear_host(remote->dispatch, delivery->origin, delivery->json);
    } else if (host && !host->lost) {
        claims_hear(remote, host, delivery->json);
    }
}

static void read_delivery(void *context, const struct delivery *delivery)
{
    struct remote *remote = context;
    if (delivery->kind == DELIVERY_MESSAGE) {
        hear_host(remote, delivery);
    } else if (delivery->kind == DELIVERY_ANSWER) {
        hear_answer(remote, delivery);
    } else if (delivery->kind == DELIVERY_CONNECTED) {
        remote->connected_ms = clock_monotonic_ms();
        jetstream_make_stream(&remote->channel);
    } else if (delivery->kind == DELIVERY_DISCONNECTED) {
        doubt_queues(remote);
        claims_return(remote, NULL);
        for (struct host *host = LIST_FIRST(&remote->hosts.list); host;
             host = LIST_NEXT(host, neighbours)) {
            host_lose(&remote->hosts, host, "not heard since the server lost the broker");
        }
    }
}

bool remote_turn(struct remote *remote, struct error *err)
{
    if (!channel_read(&remote->channel, read_delivery, remote, err)) {
        return false;
    }
    int64_t now_ms = clock_monotonic_ms();
    int64_t late_ms = now_ms - remote_deadline_ms(remote);
    if (late_ms < 0) {
        return true;
    }
    remote->swept_ms = now_ms;
    idle_sweep(remote->dispatch);
    bool stalled = late_ms > beat_ms(remote);
    if (!stalled) {
        hosts_sweep(&remote->hosts, remote->lease_ms);
    }
    if (claims_sweep(remote, stalled ? late_ms : 0)) {
        doubt_queues(remote);
    }
    if (!remote->has_stream) {
        jetstream_make_stream(&remote->channel);
    }
    return true;
}

int64_t remote_deadline_ms(const struct remote *remote)
{
    return remote->swept_ms + beat_ms(remote);
}

bool remote_open(struct dispatch *dispatch, struct remote **remote, struct error *err)
{
    const struct server_settings *settings = dispatch->setup.settings;
    struct remote *opened = *remote = memory_new(1, sizeof *opened);
    *opened = (struct remote){.dispatch = dispatch,
                              .hosts.registry = &dispatch->registry,
                              .lease_ms = settings->lease_ms,
                              .swept_ms = clock_monotonic_ms()};
    channel_make_address(opened->epoch);
    return channel_open(&opened->channel, settings->broker, CHANNEL_SERVER, err);
}

void remote_close(struct remote **remote)
{
    if (*remote) {
        channel_close(&(*remote)->channel);
        hosts_free(&(*remote)->hosts);
        free(TAKE(*remote));
    }
}

int remote_fd(const struct remote *remote)
{
    return broker_fd(remote->channel.broker);
}

bool remote_has_started(const struct remote *remote)
{
    return remote->channel.connected || remote->channel.trouble[0];
}

bool remote_is_up(const struct remote *remote)
{
    return remote->channel.connected && remote->has_stream;
}

void remote_describe(const struct remote *remote, cJSON *into)
{
    const char *unready = remote->complaint[0]
                              ? remote->complaint
                              : "JetStream has not answered: is it enabled for this account?";
    cJSON_AddBoolToObject(into, "up", remote_is_up(remote));
    if (!remote_is_up(remote)) {
        json_add_text(into, "message",
                      remote->channel.connected ? unready : remote->channel.trouble);
    }
}
