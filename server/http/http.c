#include "server/http/http.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/queue.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "server/http/http_private.h"

// A client that is refused while it still sends may see only a reset connection. So a refused body
// is read to its end, up to this size.
#define DRAIN_MAX_BYTES (32 * MIB)

// Sending to thousands of streams at once would hold up the event loop.
#define STREAMS_PER_TURN 64

struct exchange {
    struct http_exchange public;
    struct http *http;
    struct MHD_Connection *connection;
    LIST_ENTRY(exchange) neighbours;
    struct client_use *client; // or NULL
    size_t allowed_bytes;
    size_t received_bytes;
    cJSON *headers;
    struct buffer content;  // of a response
    struct buffer outgoing; // the same once it counts as held, or what a stream has yet to send
    size_t sent_bytes;      // of a stream's `outgoing`
    bool paused;
    unsigned status;
    struct MHD_Response *response; // until it is handed to the library
    bool streaming;
    bool ended;
    bool due; // a paused stream with something to send
    STAILQ_ENTRY(exchange) next_due;
};

struct http {
    struct MHD_Daemon *daemon;
    struct http_handler handler;
    LIST_HEAD(, exchange) exchanges;
    STAILQ_HEAD(, exchange) due_streams;
    struct connections connections;
    struct clients clients;
    struct proxies proxies;
    size_t held_bytes;
    uint64_t response_counts[6];
    bool resumed; // the library has work that its descriptor does not show
    bool stopping;
};

static struct exchange *whole(const struct http_exchange *exchange)
{
    return (struct exchange *)exchange;
}

static struct connection *kept_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void enter(struct MHD_Connection *connection, enum connection_stage stage)
{
    connection_enter(kept_of(connection), stage, clock_monotonic_ms());
}

static const struct sockaddr *peer_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **kept,
                          enum MHD_ConnectionNotificationCode code)
{
    struct http *http = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        const struct sockaddr *peer = peer_of(connection);
        AUTO_FREE char *address = proxies_include(&http->proxies, peer)
                                      ? NULL
                                      : address_of_client(&http->proxies, peer, NULL);
        *kept = connection_add(&http->connections, fd, address, clock_monotonic_ms());
    } else {
        connection_remove(&http->connections, TAKE(*kept));
    }
}

static void hold(struct http *http, struct buffer *buffer, const char *data, size_t bytes)
{
    buffer_append(buffer, data, bytes);
    http->held_bytes += bytes;
}

static void let_go(struct http *http, struct buffer *buffer)
{
    http->held_bytes -= buffer->bytes;
    buffer_free(buffer);
}

static struct exchange *exchange_begin(struct http *http, struct MHD_Connection *connection,
                                       const char *method, const char *path)
{
    struct exchange *exchange = memory_new(1, sizeof *exchange);
    *exchange = (struct exchange){.public = {.method = method, .path = path},
                                  .http = http,
                                  .connection = connection,
                                  .headers = cJSON_CreateObject()};
    LIST_INSERT_HEAD(&http->exchanges, exchange, neighbours);
    enter(connection, CONNECTION_ASKING);
    if (proxies_include(&http->proxies, peer_of(connection))) {
        AUTO_FREE char *address = http_client_address(&exchange->public);
        connection_assign(&http->connections, kept_of(connection), address, clock_monotonic_ms());
    }
    exchange->public.surplus = kept_of(connection)->surplus;
    if (exchange->public.surplus) {
        http_set_header(&exchange->public, "Connection", "close");
        return exchange;
    }
    exchange->allowed_bytes = http->handler.body_limit(http->handler.context, &exchange->public);
    return exchange;
}

static void forget_response(struct exchange *exchange)
{
    if (exchange->response) {
        MHD_destroy_response(TAKE(exchange->response));
    }
    buffer_free(&exchange->content);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode code)
{
    (void)code;
    AUTO_FREE struct exchange *exchange = TAKE(*state);
    if (!exchange) {
        return;
    }
    struct http *http = context;
    enter(connection, CONNECTION_ASKING);
    if (proxies_include(&http->proxies, peer_of(connection))) {
        connection_assign(&http->connections, kept_of(connection), NULL, 0);
    }
    clients_give_back(&http->clients, exchange->client);
    if (exchange->public.attachment) {
        exchange->public.release(exchange->public.attachment);
    }
    LIST_REMOVE(exchange, neighbours);
    let_go(http, &exchange->public.body);
    let_go(http, &exchange->outgoing);
    forget_response(exchange);
    cJSON_Delete(exchange->headers);
}

// Whether to answer without reading the body that the headers announce.
static bool refuse_unread(struct exchange *exchange)
{
    const char *length = http_header(&exchange->public, "Content-Length");
    size_t bytes = length ? strtoull(length, NULL, 10) : 0;
    exchange->public.too_large = bytes > exchange->allowed_bytes;
    return exchange->public.too_large &&
           (bytes > DRAIN_MAX_BYTES || http_header(&exchange->public, "Expect"));
}

static bool receive(struct exchange *exchange, const char *data, size_t bytes)
{
    struct http_exchange *public = &exchange->public;
    exchange->received_bytes += bytes;
    public->too_large |= exchange->received_bytes > exchange->allowed_bytes;
    public->overloaded |= http_is_overloaded(exchange->http);
    if (public->too_large || public->overloaded) {
        let_go(exchange->http, &public->body);
    } else {
        hold(exchange->http, &public->body, data, bytes);
    }
    return exchange->received_bytes <= DRAIN_MAX_BYTES;
}

static enum MHD_Result send_response(struct exchange *exchange)
{
    const cJSON *header = NULL;
    cJSON_ArrayForEach (header, exchange->headers) {
        MHD_add_response_header(exchange->response, header->string, header->valuestring);
    }
    enum MHD_Result result =
        MHD_queue_response(exchange->connection, exchange->status, exchange->response);
    MHD_destroy_response(TAKE(exchange->response));
    enter(exchange->connection, exchange->streaming ? CONNECTION_SERVED : CONNECTION_READING);
    exchange->http->response_counts[exchange->status / 100]++;
    return result;
}

// From here on the content of its response counts as held.
static void hold_content(struct exchange *exchange)
{
    if (exchange->content.data) {
        exchange->outgoing = exchange->content;
        exchange->content = (struct buffer){0};
        exchange->http->held_bytes += exchange->outgoing.bytes;
    }
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *data, size_t *bytes, void **state)
{
    (void)version;
    struct http *http = context;
    struct exchange *exchange = *state;
    if (http->stopping) {
        return MHD_NO;
    }
    if (!exchange) {
        *state = exchange = exchange_begin(http, connection, method, path);
        if (!refuse_unread(exchange)) {
            return MHD_YES;
        }
    } else if (*bytes) {
        bool welcome = receive(exchange, data, *bytes);
        *bytes = 0;
        return welcome ? MHD_YES : MHD_NO;
    }
    if (!exchange->status) {
        exchange->public.overloaded |= http_is_overloaded(http);
        enter(connection, CONNECTION_SERVED);
        http->handler.answer(http->handler.context, &exchange->public);
    }
    if (exchange->paused) {
        return MHD_YES;
    }
    hold_content(exchange);
    return exchange->response ? send_response(exchange) : MHD_NO;
}

bool http_start(int *listener, const struct http_settings *settings,
                const struct http_handler *handler, struct http **http, struct error *err)
{
    AUTO_FREE struct http *started = memory_new(1, sizeof *started);
    started->handler = *handler;
    STAILQ_INIT(&started->due_streams);
    started->connections.most = settings->max_connections;
    started->connections.patience_ms = settings->request_limit_s * 1000;
    if (!proxies_parse(settings->trusted_proxies, &started->proxies, err)) {
        return false;
    }
    // clang-format off
    started->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, started,
        MHD_OPTION_LISTEN_SOCKET, fd_take(listener),
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)(settings->max_connections + HTTP_SPARE_CONNECTIONS),
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)HTTP_IDLE_LIMIT_S,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, started,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, started,
        MHD_OPTION_END);
    // clang-format on
    if (!started->daemon) {
        return error_errno(err, "cannot start libmicrohttpd");
    }
    *http = TAKE(started);
    return true;
}

static void resume_streams(struct http *http, size_t most)
{
    for (; most && !STAILQ_EMPTY(&http->due_streams); most--) {
        struct exchange *stream = STAILQ_FIRST(&http->due_streams);
        STAILQ_REMOVE_HEAD(&http->due_streams, next_due);
        stream->due = false;
        http_resume(&stream->public);
    }
}

void http_stop(struct http **http)
{
    if (!*http) {
        return;
    }
    (*http)->stopping = true;
    for (struct exchange *exchange = LIST_FIRST(&(*http)->exchanges); exchange;
         exchange = LIST_NEXT(exchange, neighbours)) {
        http_stream_end(&exchange->public);
    }
    resume_streams(*http, SIZE_MAX);
    http_turn(*http);
    MHD_stop_daemon((*http)->daemon);
    free(TAKE(*http));
}

int http_fd(const struct http *http)
{
    return MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

int64_t http_deadline_ms(const struct http *http)
{
    MHD_UNSIGNED_LONG_LONG wait_ms = 0;
    bool has_work = http->resumed || !STAILQ_EMPTY(&http->due_streams);
    if (!has_work && MHD_get_timeout(http->daemon, &wait_ms) == MHD_NO) {
        return INT64_MAX;
    }
    int64_t due_ms = clock_monotonic_ms() + (int64_t)wait_ms;
    return due_ms < http->connections.sweep_ms ? due_ms : http->connections.sweep_ms;
}

void http_turn(struct http *http)
{
    resume_streams(http, STREAMS_PER_TURN);
    http->resumed = false;
    MHD_run(http->daemon);
    connections_sweep(&http->connections, clock_monotonic_ms());
}

const struct connections *http_connections(const struct http *http)
{
    return &http->connections;
}

bool http_is_overloaded(const struct http *http)
{
    return http->held_bytes > HTTP_MAX_HELD_BYTES;
}

uint64_t http_response_count(const struct http *http, unsigned hundreds)
{
    return http->response_counts[hundreds];
}

struct MHD_Connection *http_connection_of(const struct http_exchange *exchange)
{
    return whole(exchange)->connection;
}

const struct proxies *http_proxies_of(const struct http_exchange *exchange)
{
    return &whole(exchange)->http->proxies;
}

bool http_count_for(struct http_exchange *exchange, const char *client, struct error *err)
{
    struct http *http = whole(exchange)->http;
    size_t most = MAX(http->connections.most / 4, CONNECTIONS_LEAST_EACH);
    if (whole(exchange)->client) {
        return true;
    }
    whole(exchange)->client = clients_take(&http->clients, client);
    if (whole(exchange)->client->count <= most) {
        return true;
    }
    http_set_header(exchange, "Connection", "close");
    return error_set(err, ERROR_TOO_MANY, "you have %zu requests in progress: wait for one", most);
}

void http_set_header(struct http_exchange *exchange, const char *name, const char *value)
{
    cJSON_DeleteItemFromObject(whole(exchange)->headers, name);
    cJSON_AddStringToObject(whole(exchange)->headers, name, value);
}

void http_default_header(struct http_exchange *exchange, const char *name, const char *value)
{
    if (!json_member(whole(exchange)->headers, name)) {
        http_set_header(exchange, name, value);
    }
}

void http_name_download(struct http_exchange *exchange, const char *name)
{
    AUTO_BUFFER struct buffer value = {0};
    buffer_puts(&value, "attachment; filename=\"");
    for (; *name; name++) {
        buffer_append(&value, isalnum((unsigned char)*name) || strchr(".-", *name) ? name : "_", 1);
    }
    buffer_puts(&value, "\"");
    http_set_header(exchange, "Content-Disposition", value.data);
}

static void respond(struct exchange *exchange, unsigned status, const char *type,
                    struct MHD_Response *response)
{
    BUG_UNLESS(response);
    if (type) {
        http_set_header(&exchange->public, "Content-Type", type);
    }
    forget_response(exchange);
    exchange->status = status;
    exchange->response = response;
}

void http_respond(struct http_exchange *exchange, unsigned status, const char *type,
                  const char *content)
{
    struct buffer copy = {0};
    buffer_puts(&copy, content);
    respond(whole(exchange), status, type,
            MHD_create_response_from_buffer(copy.bytes, copy.data, MHD_RESPMEM_PERSISTENT));
    whole(exchange)->content = copy;
}

void http_respond_file(struct http_exchange *exchange, const char *type, int fd, size_t bytes)
{
    respond(whole(exchange), MHD_HTTP_OK, type, MHD_create_response_from_fd(bytes, fd));
}

unsigned http_status(const struct http_exchange *exchange)
{
    return whole(exchange)->status;
}

void http_pause(struct http_exchange *exchange)
{
    if (!whole(exchange)->paused) {
        whole(exchange)->paused = true;
        MHD_suspend_connection(whole(exchange)->connection);
    }
}

void http_resume(struct http_exchange *exchange)
{
    if (whole(exchange)->paused) {
        hold_content(whole(exchange));
        whole(exchange)->paused = false;
        whole(exchange)->http->resumed = true;
        MHD_resume_connection(whole(exchange)->connection);
    }
}

static ssize_t on_stream_read(void *context, uint64_t position, char *into, size_t room)
{
    (void)position;
    struct exchange *exchange = context;
    size_t left = exchange->outgoing.bytes - exchange->sent_bytes;
    if (left) {
        size_t bytes = left < room ? left : room;
        memcpy(into, exchange->outgoing.data + exchange->sent_bytes, bytes);
        exchange->sent_bytes += bytes;
        return (ssize_t)bytes;
    }
    let_go(exchange->http, &exchange->outgoing);
    exchange->sent_bytes = 0;
    if (exchange->ended) {
        return MHD_CONTENT_READER_END_OF_STREAM;
    }
    http_pause(&exchange->public);
    return 0;
}

void http_stream_begin(struct http_exchange *exchange, const char *type)
{
    respond(whole(exchange), MHD_HTTP_OK, type,
            MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, KIB, on_stream_read,
                                              whole(exchange), NULL));
    whole(exchange)->streaming = true;
}

static void make_due(struct exchange *stream)
{
    if (stream->paused && !stream->due) {
        stream->due = true;
        STAILQ_INSERT_TAIL(&stream->http->due_streams, stream, next_due);
    }
}

// Where there is no room the stream ends early, and its client connects again.
void http_stream_send(struct http_exchange *exchange, const char *text)
{
    struct exchange *stream = whole(exchange);
    stream->ended |= http_is_overloaded(stream->http);
    if (!stream->ended) {
        hold(stream->http, &stream->outgoing, text, strlen(text));
    }
    make_due(stream);
}

void http_stream_end(struct http_exchange *exchange)
{
    whole(exchange)->ended = true;
    make_due(whole(exchange));
}
