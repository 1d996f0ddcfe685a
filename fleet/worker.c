#include "fleet/worker.h"

#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/memory.h"
#include "fleet/idle_jobs.h"
#include "fleet/jetstream.h"
#include "fleet/stop.h"
#include "protocol/message.h"

#define PULL_WAIT_MS 5000
#define BEAT_LEAST_MS 10

struct worker {
    const struct worker_settings *settings;
    struct channel channel;
    struct supervisor supervisor;
    struct claimed_jobs claims;
    struct host_idle_jobs idle;
    struct stop stop;
    struct {
        bool drained;
        int64_t pull_ends_ms; // its one pull is waiting at the broker until then
    } judges[HOST_MAX_JUDGES];
    char queues[64]; // changes when the server has made the queues anew
    int64_t beat_ms;
    int64_t next_beat_ms;
};

static void send_status(struct worker *worker)
{
    AUTO_JSON cJSON *status = message_new("status");
    json_add_text(status, "host", worker->settings->name);
    cJSON_AddBoolToObject(status, "leaving", stop_is_asked(&worker->stop));
    cJSON *judges = cJSON_AddArrayToObject(status, "judges");
    for (size_t i = 0; i < worker->supervisor.count; i++) {
        report_write(&worker->supervisor.judges[i].report, json_append_object(judges));
    }
    channel_send(&worker->channel, CHANNEL_SERVER, status);
    worker->supervisor.changed = false;
}

static bool has_room(const struct worker *worker, size_t judge)
{
    const struct judge_report *report = &worker->supervisor.judges[judge].report;
    return report->state == JUDGE_UP && !report->paused && !worker->judges[judge].drained &&
           !stop_is_asked(&worker->stop) && claimed_jobs_room(&worker->claims, judge) > 0;
}

static void forget_pulls(struct worker *worker)
{
    for (size_t i = 0; i < HOST_MAX_JUDGES; i++) {
        worker->judges[i].pull_ends_ms = 0;
    }
}

static char *queue_of(const struct worker *worker, size_t judge)
{
    const struct judge_report *report = &worker->supervisor.judges[judge].report;
    return jetstream_queue_name(report->device, report->languages);
}

// One at a time for each judge, so that the broker deals jobs round the fleet. Returns when to pull
// again.
static int64_t pull(struct worker *worker, int64_t now_ms)
{
    int64_t soonest_ms = INT64_MAX;
    for (size_t i = 0; worker->channel.connected && i < worker->supervisor.count; i++) {
        if (!has_room(worker, i)) {
            continue;
        }
        if (now_ms >= worker->judges[i].pull_ends_ms) {
            AUTO_FREE char *queue = queue_of(worker, i);
            jetstream_pull(&worker->channel, queue, PULL_WAIT_MS);
            worker->judges[i].pull_ends_ms = now_ms + PULL_WAIT_MS;
        }
        soonest_ms = MIN(soonest_ms, worker->judges[i].pull_ends_ms);
    }
    return soonest_ms;
}

// A job does not say which pull it answers, and it does not matter: it goes to the judge with the
// most room.
static void receive_job(struct worker *worker, const struct delivery *job)
{
    size_t none = worker->supervisor.count;
    size_t puller = none;
    size_t taker = none;
    int64_t now_ms = clock_monotonic_ms();
    for (size_t i = 0; i < worker->supervisor.count; i++) {
        AUTO_FREE char *queue = queue_of(worker, i);
        if (strcmp(queue, job->origin) != 0) {
            continue;
        }
        if (has_room(worker, i) &&
            (taker == none ||
             claimed_jobs_room(&worker->claims, i) > claimed_jobs_room(&worker->claims, taker))) {
            taker = i;
        }
        puller = worker->judges[i].pull_ends_ms > now_ms ? i : puller;
    }
    if (puller != none) {
        bool own = taker != none && worker->judges[taker].pull_ends_ms > now_ms;
        worker->judges[own ? taker : puller].pull_ends_ms = 0;
    }
    if (!claimed_jobs_is_new(&worker->claims, job)) {
        return;
    }
    if (taker == none) {
        jetstream_acknowledge(&worker->channel, job->receipt, ACK_REFUSED);
    } else {
        claimed_jobs_claim(&worker->claims, job, taker);
    }
}

static void hear_welcome(struct worker *worker, const cJSON *welcome)
{
    double beat_ms = json_number_or(welcome, "beat_ms", BEAT_MAX_MS);
    worker->beat_ms = (int64_t)MAX(BEAT_LEAST_MS, MIN(beat_ms, BEAT_MAX_MS));
    worker->next_beat_ms = MIN(worker->next_beat_ms, clock_monotonic_ms() + worker->beat_ms);
    const char *queues = json_string_or(welcome, "queues", "");
    if (strncmp(queues, worker->queues, sizeof worker->queues - 1) != 0) {
        snprintf(worker->queues, sizeof worker->queues, "%s", queues);
        forget_pulls(worker);
    }
    for (size_t i = 0; i < worker->supervisor.count; i++) {
        worker->judges[i].drained =
            cJSON_IsTrue(cJSON_GetArrayItem(json_member(welcome, "drained"), (int)i));
    }
}

static void read_delivery(void *context, const struct delivery *delivery)
{
    struct worker *worker = context;
    bool from_server =
        delivery->kind == DELIVERY_MESSAGE && strcmp(delivery->origin, CHANNEL_SERVER) == 0;
    if (delivery->kind == DELIVERY_CONNECTED) {
        forget_pulls(worker);
        worker->next_beat_ms = 0;
    } else if (delivery->kind == DELIVERY_JOB) {
        receive_job(worker, delivery);
    } else if (from_server && message_is(delivery->json, "welcome")) {
        hear_welcome(worker, delivery->json);
    } else if (from_server && message_is(delivery->json, "idle")) {
        host_idle_start(&worker->idle, &worker->claims, delivery->json);
    } else if (from_server) {
        claimed_jobs_hear_server(&worker->claims, delivery->json);
    }
}

static void hear_supervisor(void *context, void *owner, const cJSON *message)
{
    struct worker *worker = context;
    if (!host_idle_hear(&worker->idle, &worker->channel, owner, message)) {
        errands_hear_supervisor(&worker->claims, owner, message);
    }
}

// Returns when to speak next.
static int64_t speak(struct worker *worker)
{
    int64_t now_ms = clock_monotonic_ms();
    bool beats = now_ms >= worker->next_beat_ms;
    if (beats || worker->supervisor.changed) {
        send_status(worker);
    }
    if (beats) {
        claimed_jobs_beat(&worker->claims);
        worker->next_beat_ms = now_ms + worker->beat_ms;
    }
    int64_t next_pull_ms = pull(worker, now_ms);
    return MIN(worker->next_beat_ms, next_pull_ms);
}

static bool serve(struct worker *worker, struct error *err)
{
    enum {
        STOP,
        BROKER,
        JUDGES
    };
    while (!stop_is_due(&worker->stop, !LIST_EMPTY(&worker->claims.list))) {
        int64_t deadlines_ms[] = {speak(worker), supervisor_deadline_ms(&worker->supervisor),
                                  stop_deadline_ms(&worker->stop)};
        struct pollfd watched[JUDGES + HOST_MAX_JUDGES] = {
            [STOP] = {worker->stop.fd, POLLIN, 0},
            [BROKER] = {broker_fd(worker->channel.broker), POLLIN, 0}};
        size_t count = JUDGES + supervisor_watch(&worker->supervisor, watched + JUDGES);
        int64_t deadline_ms = clock_soonest_ms(deadlines_ms, ARRAY_COUNT(deadlines_ms));
        if (poll(watched, count, clock_timeout_ms(deadline_ms)) < 0 && errno != EINTR) {
            return error_errno(err, "cannot wait for events");
        }
        if (watched[STOP].revents) {
            stop_hear(&worker->stop);
            worker->next_beat_ms = 0;
        }
        if (!channel_read(&worker->channel, read_delivery, worker, err) ||
            !supervisor_turn(&worker->supervisor, watched + JUDGES, err)) {
            return false;
        }
    }
    return true;
}

bool worker_run(const struct worker_settings *settings, struct error *err)
{
    if (sodium_init() < 0) {
        return error_set(err, ERROR_SYSTEM, "cannot start libsodium");
    }
    if (!settings->name[0] || strlen(settings->name) > HOST_NAME_MAX_BYTES) {
        return error_set(err, ERROR_INVALID, "the host's name must have 1 to %d bytes",
                         HOST_NAME_MAX_BYTES);
    }
    AUTO_FREE struct worker *worker = memory_new(1, sizeof *worker);
    worker->settings = settings;
    worker->claims =
        (struct claimed_jobs){.channel = &worker->channel, .supervisor = &worker->supervisor};
    worker->stop = (struct stop){.fd = settings->stop_fd, .limit_ms = settings->drain_limit_ms};
    worker->beat_ms = BEAT_MAX_MS;
    supervisor_start(&worker->supervisor, &(struct supervisor_settings){
                                              settings->judge_command, settings->one_judge,
                                              JUDGE_SILENCE_LIMIT_MS, hear_supervisor, worker});
    char address[CHANNEL_ADDRESS_BYTES];
    channel_make_address(address);
    bool ok = channel_open(&worker->channel, &settings->broker, address, err) && serve(worker, err);
    supervisor_stop(&worker->supervisor);
    host_idle_free(&worker->idle);
    claimed_jobs_close(&worker->claims);
    AUTO_JSON cJSON *goodbye = message_new("goodbye");
    channel_send(&worker->channel, CHANNEL_SERVER, goodbye);
    channel_close(&worker->channel);
    return ok;
}
