#include "fleet/agent.h"

#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/memory.h"
#include "fleet/errands.h"
#include "fleet/jetstream.h"
#include "fleet/stop.h"
#include "protocol/message.h"

#define PULL_WAIT_MS 5000
#define BEAT_LEAST_MS 10

struct agent {
    const struct agent_settings *settings;
    struct post post;
    struct crew crew;
    struct errands errands;
    struct stop stop;
    struct {
        bool drained;
        int64_t pull_ends_ms; // its one pull is waiting at the broker until then
    } judges[HOST_MAX_JUDGES];
    char queues[64]; // changes when the server has made the queues anew
    int64_t beat_ms;
    int64_t next_beat_ms;
};

static void send_status(struct agent *agent)
{
    AUTO_JSON cJSON *status = message_new("status");
    json_add_text(status, "host", agent->settings->name);
    cJSON_AddBoolToObject(status, "leaving", stop_is_asked(&agent->stop));
    cJSON *judges = cJSON_AddArrayToObject(status, "judges");
    for (size_t i = 0; i < agent->crew.count; i++) {
        report_write(&agent->crew.judges[i].report, json_append_object(judges));
    }
    post_send(&agent->post, POST_SERVER, status);
    agent->crew.changed = false;
}

static bool has_room(const struct agent *agent, size_t judge)
{
    const struct judge_report *report = &agent->crew.judges[judge].report;
    return report->state == JUDGE_UP && !report->paused && !agent->judges[judge].drained &&
           !stop_is_asked(&agent->stop) && errands_room(&agent->errands, judge) > 0;
}

static void forget_pulls(struct agent *agent)
{
    for (size_t i = 0; i < HOST_MAX_JUDGES; i++) {
        agent->judges[i].pull_ends_ms = 0;
    }
}

// One at a time for each judge, so that the broker deals jobs round the fleet. Returns when to pull
// again.
static int64_t pull(struct agent *agent, int64_t now_ms)
{
    int64_t soonest_ms = INT64_MAX;
    for (size_t i = 0; agent->post.connected && i < agent->crew.count; i++) {
        if (!has_room(agent, i)) {
            continue;
        }
        if (now_ms >= agent->judges[i].pull_ends_ms) {
            jetstream_pull(&agent->post, agent->crew.judges[i].report.device, PULL_WAIT_MS);
            agent->judges[i].pull_ends_ms = now_ms + PULL_WAIT_MS;
        }
        soonest_ms = MIN(soonest_ms, agent->judges[i].pull_ends_ms);
    }
    return soonest_ms;
}

// A job does not say which pull it answers, and it does not matter: it goes to the judge with the
// most room.
static void receive_job(struct agent *agent, const struct letter *job)
{
    size_t none = agent->crew.count;
    size_t puller = none;
    size_t taker = none;
    int64_t now_ms = clock_monotonic_ms();
    for (size_t i = 0; i < agent->crew.count; i++) {
        AUTO_FREE char *queue = jetstream_queue_name(agent->crew.judges[i].report.device);
        if (strcmp(queue, job->origin) != 0) {
            continue;
        }
        if (has_room(agent, i) && (taker == none || errands_room(&agent->errands, i) >
                                                        errands_room(&agent->errands, taker))) {
            taker = i;
        }
        puller = agent->judges[i].pull_ends_ms > now_ms ? i : puller;
    }
    if (puller != none) {
        bool own = taker != none && agent->judges[taker].pull_ends_ms > now_ms;
        agent->judges[own ? taker : puller].pull_ends_ms = 0;
    }
    if (!errands_is_new(&agent->errands, job)) {
        return;
    }
    if (taker == none) {
        jetstream_acknowledge(&agent->post, job->receipt, ACK_REFUSED);
    } else {
        errands_claim(&agent->errands, job, taker);
    }
}

static void hear_welcome(struct agent *agent, const cJSON *welcome)
{
    double beat_ms = json_number_or(welcome, "beat_ms", BEAT_MAX_MS);
    agent->beat_ms = (int64_t)MAX(BEAT_LEAST_MS, MIN(beat_ms, BEAT_MAX_MS));
    agent->next_beat_ms = MIN(agent->next_beat_ms, clock_monotonic_ms() + agent->beat_ms);
    const char *queues = json_string_or(welcome, "queues", "");
    if (strncmp(queues, agent->queues, sizeof agent->queues - 1) != 0) {
        snprintf(agent->queues, sizeof agent->queues, "%s", queues);
        forget_pulls(agent);
    }
    for (size_t i = 0; i < agent->crew.count; i++) {
        agent->judges[i].drained =
            cJSON_IsTrue(cJSON_GetArrayItem(json_member(welcome, "drained"), (int)i));
    }
}

static void read_letter(void *context, const struct letter *letter)
{
    struct agent *agent = context;
    bool from_server = letter->kind == LETTER_MESSAGE && strcmp(letter->origin, POST_SERVER) == 0;
    if (letter->kind == LETTER_CONNECTED) {
        forget_pulls(agent);
        agent->next_beat_ms = 0;
    } else if (letter->kind == LETTER_JOB) {
        receive_job(agent, letter);
    } else if (from_server && message_is(letter->json, "welcome")) {
        hear_welcome(agent, letter->json);
    } else if (from_server) {
        errands_hear_server(&agent->errands, letter->json);
    }
}

// Returns when to speak next.
static int64_t speak(struct agent *agent)
{
    int64_t now_ms = clock_monotonic_ms();
    bool beats = now_ms >= agent->next_beat_ms;
    if (beats || agent->crew.changed) {
        send_status(agent);
    }
    if (beats) {
        errands_beat(&agent->errands);
        agent->next_beat_ms = now_ms + agent->beat_ms;
    }
    int64_t next_pull_ms = pull(agent, now_ms);
    return MIN(agent->next_beat_ms, next_pull_ms);
}

static bool serve(struct agent *agent, struct error *err)
{
    enum {
        STOP,
        BROKER,
        CREW
    };
    while (!stop_is_due(&agent->stop, !LIST_EMPTY(&agent->errands.list))) {
        int64_t deadlines_ms[] = {speak(agent), crew_deadline_ms(&agent->crew),
                                  stop_deadline_ms(&agent->stop)};
        struct pollfd watched[CREW + HOST_MAX_JUDGES] = {
            [STOP] = {agent->stop.fd, POLLIN, 0},
            [BROKER] = {broker_fd(agent->post.broker), POLLIN, 0}};
        size_t count = CREW + crew_watch(&agent->crew, watched + CREW);
        int64_t deadline_ms = clock_soonest_ms(deadlines_ms, ARRAY_COUNT(deadlines_ms));
        if (poll(watched, count, clock_timeout_ms(deadline_ms)) < 0 && errno != EINTR) {
            return error_errno(err, "cannot wait for events");
        }
        if (watched[STOP].revents) {
            stop_hear(&agent->stop);
            agent->next_beat_ms = 0;
        }
        if (!post_read(&agent->post, read_letter, agent, err) ||
            !crew_turn(&agent->crew, watched + CREW, err)) {
            return false;
        }
    }
    return true;
}

bool agent_run(const struct agent_settings *settings, struct error *err)
{
    if (sodium_init() < 0) {
        return error_set(err, ERROR_SYSTEM, "cannot start libsodium");
    }
    if (!settings->name[0] || strlen(settings->name) > HOST_NAME_MAX_BYTES) {
        return error_set(err, ERROR_INVALID, "the host's name must have 1 to %d bytes",
                         HOST_NAME_MAX_BYTES);
    }
    AUTO_FREE struct agent *agent = memory_new(1, sizeof *agent);
    agent->settings = settings;
    agent->errands = (struct errands){.post = &agent->post,
                                      .crew = &agent->crew,
                                      .shelf.own_problems = settings->problems_folder};
    agent->stop = (struct stop){.fd = settings->stop_fd, .limit_ms = settings->drain_limit_ms};
    agent->beat_ms = BEAT_MAX_MS;
    crew_start(&agent->crew, &(struct crew_settings){settings->worker_command, settings->one_judge,
                                                     WORKER_SILENCE_LIMIT_MS, errands_hear_crew,
                                                     &agent->errands});
    char address[POST_ADDRESS_BYTES];
    post_make_address(address);
    bool ok = post_open(&agent->post, &settings->broker, address, err) && serve(agent, err);
    crew_stop(&agent->crew);
    errands_close(&agent->errands);
    AUTO_JSON cJSON *goodbye = message_new("goodbye");
    post_send(&agent->post, POST_SERVER, goodbye);
    post_close(&agent->post);
    return ok;
}
