#include "server/streams.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "server/submission_view.h"

#define HEARTBEAT_MS 15000
#define CHANGE_EVENT "event: change\ndata: {}\n\n"

struct stream {
    struct site *site;
    LIST_ENTRY(stream) neighbours;
    struct http_exchange *exchange;
    int64_t id; // of a submission, or 0
    int64_t contest_id;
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

static void send_output(struct stream *stream, const struct flight *job)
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

// Where the submission cannot be read, the client learns why when it connects again.
static void finish(struct stream *stream)
{
    AUTO_JSON cJSON *submission = cJSON_CreateObject();
    struct error err = {0};
    if (submission_view(stream->site, stream->id, SIGHT_ALL, submission, &err) &&
        json_member(submission, "verdict")) {
        send_status(stream, "done", &(struct live){0});
        send_event(stream, "done", submission);
    }
    http_stream_end(stream->exchange);
    stream->ended = true;
}

static bool live_equals(const struct live *a, const struct live *b)
{
    return a->queue_position == b->queue_position && a->done == b->done && a->total == b->total &&
           strcmp(a->stage, b->stage) == 0;
}

// `position` is 0 unless it waits.
static void update(struct stream *stream, const struct flight *flight, int64_t position)
{
    struct live live = flight ? flight->live : (struct live){.queue_position = position};
    if (!flight && !position) {
        finish(stream);
        return;
    }
    if (!live_equals(&live, &stream->live)) {
        send_status(stream, flight ? "running" : "queued", &live);
    }
    if (flight) {
        send_output(stream, flight);
    }
}

static int64_t position_of(struct site *site, const struct flight *flight, int64_t id)
{
    int64_t position = 0;
    return !flight && queue_position(site->db, id, &position, &(struct error){0}) ? position : 0;
}

static void release(void *attachment)
{
    AUTO_FREE struct stream *stream = attachment;
    LIST_REMOVE(stream, neighbours);
    stream->site->stream_count--;
}

static bool begin(struct site *site, struct http_exchange *exchange, struct stream **begun,
                  struct error *err)
{
    // The rest of the connections are kept for requests.
    size_t most = site->settings->http.max_connections * 3 / 4;
    if (site->stream_count >= most) {
        return error_set(err, ERROR_TOO_MANY, "%zu event streams are open: poll instead", most);
    }
    struct stream *stream = *begun = memory_new(1, sizeof *stream);
    *stream = (struct stream){.site = site, .exchange = exchange, .live.queue_position = -1};
    LIST_INSERT_HEAD(&site->streams, stream, neighbours);
    site->stream_count++;
    exchange->attachment = stream;
    exchange->release = release;
    http_set_header(exchange, "X-Accel-Buffering", "no");
    http_stream_begin(exchange, "text/event-stream");
    return true;
}

bool stream_open(struct site *site, struct http_exchange *exchange, int64_t id, struct error *err)
{
    struct stream *stream = NULL;
    if (!begin(site, exchange, &stream, err)) {
        return false;
    }
    stream->id = id;
    const struct flight *flight = dispatch_flight(&site->dispatch, id);
    update(stream, flight, position_of(site, flight, id));
    return true;
}

bool stream_open_contest(struct site *site, struct http_exchange *exchange, int64_t contest_id,
                         struct error *err)
{
    struct stream *stream = NULL;
    if (!begin(site, exchange, &stream, err)) {
        return false;
    }
    stream->contest_id = contest_id;
    http_stream_send(exchange, CHANGE_EVENT);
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
        update(stream, NULL, place ? place->position : 0);
    }
}

void streams_update(struct site *site, int64_t id)
{
    if (!id) {
        update_waiting(site);
        return;
    }
    const struct flight *flight = dispatch_flight(&site->dispatch, id);
    for (struct stream *stream = LIST_FIRST(&site->streams); stream;
         stream = LIST_NEXT(stream, neighbours)) {
        if (stream->id == id && !stream->ended) {
            update(stream, flight, position_of(site, flight, id));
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
