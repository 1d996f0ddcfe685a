#include "server/site/streams.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "server/site/submission_view.h"

#define HEARTBEAT_MS 15000
#define CHANGE_EVENT "event: change\ndata: {}\n\n"

struct stream {
    struct site *site;
    LIST_ENTRY(stream) neighbours;
    struct http_exchange *exchange;
    struct client_use *client;
    struct client_use *address;
    int64_t id; // of a submission, or 0
    int64_t contest_id;
    bool until_examined; // its `done` waits for that
    bool ended;
    // What the client has been told.
    struct live live;
    int64_t attempt;
    int64_t offers;
    size_t output_bytes;
};

static void send_event(struct stream *stream, const char *name, const cJSON *data)
{
    AUTO_FREE char *text = json_print(data);
    AUTO_FREE char *event = string_format("event: %s\ndata: %s\n\n", name, text);
    http_stream_send(stream->exchange, event);
}

static void send_status(struct stream *stream, const char *status, const struct live *live)
{
    AUTO_JSON cJSON *data = cJSON_CreateObject();
    cJSON_AddStringToObject(data, "status", status);
    live_describe(live, data);
    send_event(stream, "status", data);
    stream->live = *live;
}

static void send_output(struct stream *stream, const struct dispatched_job *job)
{
    if (stream->attempt != job->lease.attempt || stream->offers != job->offers) {
        stream->attempt = job->lease.attempt;
        stream->offers = job->offers;
        stream->output_bytes = 0;
    }
    size_t offset = stream->output_bytes;
    if (offset < job->output.bytes) {
        AUTO_JSON cJSON *data = cJSON_CreateObject();
        cJSON_AddNumberToObject(data, "offset", (double)offset);
        json_add_bytes(data, "text", job->output.data + offset, job->output.bytes - offset);
        send_event(stream, "output", data);
        stream->output_bytes = job->output.bytes;
    }
}

// The data of a `done` event, made once for all the streams of a submission. It is empty where the
// submission cannot be read, and the client then learns why when it connects again.
static char *print_finished(struct site *site, int64_t id)
{
    AUTO_JSON cJSON *submission = cJSON_CreateObject();
    bool is_read = submission_view(site, id, SIGHT_ALL, submission, &(struct error){0});
    return is_read && json_member(submission, "verdict") ? json_print(submission) : string_copy("");
}

static void finish(struct stream *stream, char **finished)
{
    *finished = *finished ? *finished : print_finished(stream->site, stream->id);
    if (**finished) {
        send_status(stream, "done", &(struct live){0});
        http_stream_send(stream->exchange, "event: done\ndata: ");
        http_stream_send(stream->exchange, *finished);
        http_stream_send(stream->exchange, "\n\n");
    }
    http_stream_end(stream->exchange);
    stream->ended = true;
}

static bool live_equals(const struct live *a, const struct live *b)
{
    return a->queue_position == b->queue_position && a->done == b->done && a->total == b->total &&
           strcmp(a->stage, b->stage) == 0;
}

// `position` is 0 unless it waits. *finished is NULL, or as an earlier call for it has left it.
static void update(struct stream *stream, const struct dispatched_job *dispatched, int64_t position,
                   char **finished)
{
    struct live live = dispatched ? dispatched->live : (struct live){.queue_position = position};
    if (!dispatched && !position) {
        if (!stream->until_examined || !examinations_hold(&stream->site->dispatch, stream->id)) {
            finish(stream, finished);
        }
        return;
    }
    if (!live_equals(&live, &stream->live)) {
        send_status(stream, dispatched ? "running" : "queued", &live);
    }
    if (dispatched) {
        send_output(stream, dispatched);
    }
}

static int64_t position_of(struct site *site, const struct dispatched_job *dispatched, int64_t id)
{
    int64_t position = 0;
    return !dispatched && queue_position(site->db, id, &position, &(struct error){0}) ? position
                                                                                      : 0;
}

static void release(void *attachment)
{
    AUTO_FREE struct stream *stream = attachment;
    LIST_REMOVE(stream, neighbours);
    stream->site->stream_count--;
    clients_give_back(&stream->site->stream_clients, stream->client);
    clients_give_back(&stream->site->stream_addresses, stream->address);
}

static bool check_room(const struct site *site, const char *client, const char *address,
                       struct error *err)
{
    // The rest of the connections are kept for requests.
    size_t most = site->settings->http.max_connections * 3 / 4;
    size_t most_each =
        site->stream_count < most / 2 ? STREAMS_MAX_EACH : STREAMS_MAX_EACH_WHEN_SCARCE;
    size_t of_client = clients_count(&site->stream_clients, client);
    size_t of_address = clients_count(&site->stream_addresses, address);
    if (of_client >= most_each) {
        return error_set(
            err, ERROR_TOO_MANY, "%s %zu event streams open: close one, or poll instead",
            strcmp(client, address) == 0 ? "visitors at your address have" : "you have", of_client);
    }
    if (of_address >= most - most / 4) {
        return error_set(err, ERROR_TOO_MANY,
                         "your address has %zu event streams open: poll instead", of_address);
    }
    return site->stream_count < most ||
           error_set(err, ERROR_TOO_MANY, "%zu event streams are open: poll instead", most);
}

// Yields NULL where there is no room.
static struct stream *begin(struct request *request, struct error *err)
{
    struct site *site = request->site;
    struct http_exchange *exchange = request->exchange;
    AUTO_FREE char *client = request_client(request);
    AUTO_FREE char *address = http_client_address(exchange);
    if (!check_room(site, client, address, err)) {
        http_set_header(exchange, "Connection", "close");
        return NULL;
    }
    struct stream *stream = memory_new(1, sizeof *stream);
    *stream = (struct stream){.site = site,
                              .exchange = exchange,
                              .client = clients_take(&site->stream_clients, client),
                              .address = clients_take(&site->stream_addresses, address),
                              .live.queue_position = -1};
    LIST_INSERT_HEAD(&site->streams, stream, neighbours);
    site->stream_count++;
    exchange->attachment = stream;
    exchange->release = release;
    http_set_header(exchange, "X-Accel-Buffering", "no");
    http_stream_begin(exchange, "text/event-stream");
    return stream;
}

bool stream_open(struct request *request, int64_t id, bool until_examined, struct error *err)
{
    struct stream *stream = begin(request, err);
    if (!stream) {
        return false;
    }
    stream->id = id;
    stream->until_examined = until_examined;
    const struct dispatched_job *dispatched = dispatch_find_job(&request->site->dispatch, id);
    AUTO_FREE char *finished = NULL;
    update(stream, dispatched, position_of(request->site, dispatched, id), &finished);
    return true;
}

bool stream_open_contest(struct request *request, int64_t contest_id, struct error *err)
{
    struct stream *stream = begin(request, err);
    if (!stream) {
        return false;
    }
    stream->contest_id = contest_id;
    http_stream_send(request->exchange, CHANGE_EVENT);
    return true;
}

void streams_announce(struct site *site, int64_t contest_id)
{
    for (struct stream *stream = LIST_FIRST(&site->streams); stream;
         stream = LIST_NEXT(stream, neighbours)) {
        if (stream->contest_id == contest_id) {
            http_stream_send(stream->exchange, CHANGE_EVENT);
        }
    }
}

static void update_waiting(struct site *site)
{
    AUTO_FREE struct queue_place *places = NULL;
    size_t count = 0;
    for (struct stream *stream = LIST_FIRST(&site->streams); stream;
         stream = LIST_NEXT(stream, neighbours)) {
        if (!stream->id || stream->ended || stream->live.queue_position <= 0) {
            continue;
        }
        if (!places && !queue_places(site->db, &places, &count, &(struct error){0})) {
            return;
        }
        const struct queue_place *place =
            bsearch(&(struct queue_place){.submission_id = stream->id}, places, count,
                    sizeof *places, queue_compare_places);
        AUTO_FREE char *finished = NULL;
        update(stream, NULL, place ? place->position : 0, &finished);
    }
}

void streams_update(struct site *site, int64_t id)
{
    if (!id) {
        update_waiting(site);
        return;
    }
    const struct dispatched_job *dispatched = dispatch_find_job(&site->dispatch, id);
    AUTO_FREE char *finished = NULL;
    int64_t position = -1;
    for (struct stream *stream = LIST_FIRST(&site->streams); stream;
         stream = LIST_NEXT(stream, neighbours)) {
        if (stream->id == id && !stream->ended) {
            position = position < 0 ? position_of(site, dispatched, id) : position;
            update(stream, dispatched, position, &finished);
        }
    }
}

void streams_beat(struct site *site)
{
    int64_t now_ms = clock_monotonic_ms();
    if (now_ms < site->heartbeat_ms) {
        return;
    }
    site->heartbeat_ms = now_ms + HEARTBEAT_MS;
    for (struct stream *stream = LIST_FIRST(&site->streams); stream;
         stream = LIST_NEXT(stream, neighbours)) {
        http_stream_send(stream->exchange, ":\n\n");
    }
}
