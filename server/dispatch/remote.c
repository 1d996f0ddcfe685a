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
    for (size_t i = 0; i < host->seat_count; i++) {
        cJSON_AddItemToArray(drained, cJSON_CreateBool(host->seats[i]->drained));
    }
    post_send(&remote->post, host->address, welcome);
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
        jetstream_make_queue(&remote->post, model->device, remote->lease_ms);
    }
}

// They are made again at the next beat.
static void doubt_queues(struct remote *remote)
{
    struct roster *roster = &remote->dispatch->roster;
    remote->has_stream = false;
    for (size_t i = 0; i < roster->model_count; i++) {
        roster->models[i].has_queue = false;
    }
}

static void hear_queue_made(struct remote *remote, const char *name)
{
    struct roster *roster = &remote->dispatch->roster;
    for (struct model *model = roster->models; model < roster->models + roster->model_count;
         model++) {
        AUTO_FREE char *own = jetstream_queue_name(model->device);
        if (model->has_queue || strcmp(own, name) != 0) {
            continue;
        }
        model->has_queue = remote->dispatch->stirred = true;
        remote->queues_made++;
        remote->complaint[0] = '\0';
        remote_tell_hosts(remote);
    }
}

static void hear_answer(struct remote *remote, const struct letter *answer)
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
        const struct roster *roster = &remote->dispatch->roster;
        remote->has_stream = true;
        remote->complaint[0] = '\0';
        for (size_t i = 0; i < roster->model_count; i++) {
            make_queue(remote, &roster->models[i]);
        }
    } else if (strcmp(answer->origin, ANSWER_PUBLISHED) != 0) {
        hear_queue_made(remote, answer->origin);
    }
}

static void hear_status(struct remote *remote, const struct letter *letter)
{
    struct host *host = NULL;
    struct error err = {0};
    if (!hosts_hear_status(&remote->hosts, letter->origin, letter->json, &host, &err)) {
        log_warning("the status of %s is refused: %s", letter->origin, err.message);
        return;
    }
    for (size_t i = 0; i < host->seat_count; i++) {
        make_queue(remote, host->seats[i]->model);
    }
    welcome(remote, host);
}

// A host that is unknown or lost repeats itself after its next status.
static void hear_host(struct remote *remote, const struct letter *letter)
{
    struct host *host = hosts_find(&remote->hosts, letter->origin);
    if (message_is(letter->json, "status")) {
        hear_status(remote, letter);
    } else if (host && message_is(letter->json, "goodbye")) {
        log_info("the worker %s has left", host->name);
        claims_return(remote, host);
        host_remove(&remote->hosts, host);
    } else if (host && !host->lost) {
        claims_hear(remote, host, letter->json);
    }
}

static void read_letter(void *context, const struct letter *letter)
{
    struct remote *remote = context;
    if (letter->kind == LETTER_MESSAGE) {
        hear_host(remote, letter);
    } else if (letter->kind == LETTER_ANSWER) {
        hear_answer(remote, letter);
    } else if (letter->kind == LETTER_CONNECTED) {
        remote->connected_ms = clock_monotonic_ms();
        jetstream_make_stream(&remote->post);
    } else if (letter->kind == LETTER_DISCONNECTED) {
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
    if (!post_read(&remote->post, read_letter, remote, err)) {
        return false;
    }
    int64_t now_ms = clock_monotonic_ms();
    int64_t late_ms = now_ms - remote_deadline_ms(remote);
    if (late_ms < 0) {
        return true;
    }
    remote->swept_ms = now_ms;
    bool stalled = late_ms > beat_ms(remote);
    if (!stalled) {
        hosts_sweep(&remote->hosts, remote->lease_ms);
    }
    if (claims_sweep(remote, stalled ? late_ms : 0)) {
        doubt_queues(remote);
    }
    if (!remote->has_stream) {
        jetstream_make_stream(&remote->post);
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
                              .hosts.roster = &dispatch->roster,
                              .lease_ms = settings->lease_ms,
                              .swept_ms = clock_monotonic_ms()};
    post_make_address(opened->epoch);
    return post_open(&opened->post, settings->broker, POST_SERVER, err);
}

void remote_close(struct remote **remote)
{
    if (*remote) {
        post_close(&(*remote)->post);
        hosts_free(&(*remote)->hosts);
        free(TAKE(*remote));
    }
}

int remote_fd(const struct remote *remote)
{
    return broker_fd(remote->post.broker);
}

bool remote_has_started(const struct remote *remote)
{
    return remote->post.connected || remote->post.trouble[0];
}

bool remote_is_up(const struct remote *remote)
{
    return remote->post.connected && remote->has_stream;
}

void remote_describe(const struct remote *remote, cJSON *into)
{
    const char *unready = remote->complaint[0]
                              ? remote->complaint
                              : "JetStream has not answered: is it enabled for this account?";
    cJSON_AddBoolToObject(into, "up", remote_is_up(remote));
    if (!remote_is_up(remote)) {
        json_add_text(into, "message", remote->post.connected ? unready : remote->post.trouble);
    }
}
