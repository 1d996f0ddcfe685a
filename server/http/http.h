// HTTP over libmicrohttpd, driven by the caller's event loop. Nothing else uses that library.
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/json.h"
#include "server/http/connections.h"

// Beyond the limit, for clients that are only told so.
#define HTTP_SPARE_CONNECTIONS 256
#define HTTP_IDLE_LIMIT_S 30
// For all the bodies in memory, on their way in or out.
#define HTTP_MAX_HELD_BYTES (256 * MIB)

struct http;

// A request and its response. It lives until the response has been sent or the client has gone.
struct http_exchange {
    const char *method;
    const char *path;
    struct buffer body;
    bool too_large;  // the body was longer than the handler allowed, and is not here
    bool overloaded; // there was no room for the body, or is none for an answer
    enum surplus surplus;
    // The handler's own state, released with the exchange.
    void *attachment;
    void (*release)(void *attachment);
};

struct http_handler {
    void *context;
    // Called once the headers are in.
    size_t (*body_limit)(void *context, struct http_exchange *exchange);
    // Called once the body is in, and again after each pause. It responds, or pauses. It is
    // not called for an exchange that has its response.
    void (*answer)(void *context, struct http_exchange *exchange);
};

struct http_settings {
    long max_connections;
    long request_limit_s;        // for the headers, and again for the body
    const char *trusted_proxies; // as proxies_parse takes them
};
#define HTTP_USUAL_SETTINGS ((struct http_settings){.max_connections = 4096, .request_limit_s = 60})

// Takes the listening socket.
MUST_USE bool http_start(int *listener, const struct http_settings *settings,
                         const struct http_handler *handler, struct http **http, struct error *err);
void http_stop(struct http **http);
// Call http_turn when this is readable, or at the deadline, which is monotonic.
int http_fd(const struct http *http);
int64_t http_deadline_ms(const struct http *http);
void http_turn(struct http *http);
// Whether it holds more than HTTP_MAX_HELD_BYTES.
bool http_is_overloaded(const struct http *http);
// How many responses have had a status from 100 × `hundreds` to 99 more.
uint64_t http_response_count(const struct http *http, unsigned hundreds);
const struct connections *http_connections(const struct http *http);

// These four yield NULL where the request has no such thing.
const char *http_header(const struct http_exchange *exchange, const char *name);
const char *http_bearer_token(const struct http_exchange *exchange);
const char *http_cookie(const struct http_exchange *exchange, const char *name);
const char *http_query(const struct http_exchange *exchange, const char *name);
// Whether its method is GET or HEAD.
bool http_is_read(const struct http_exchange *exchange);
bool http_has_type(const struct http_exchange *exchange, const char *media_type);
// The client, as address_of_client names it. The caller frees it.
MUST_USE char *http_client_address(const struct http_exchange *exchange);
// A multipart body as an object of strings. Bytes that are not UTF-8 become U+FFFD. Fails with
// ERROR_INVALID on a malformed form, a repeated field or a NUL.
MUST_USE bool http_parse_form(const struct http_exchange *exchange, cJSON **form,
                              struct error *err);

// Counts the exchange, until its end, as a request in progress of the client with that name. Fails
// with ERROR_TOO_MANY once those take a quarter of the connections.
MUST_USE bool http_count_for(struct http_exchange *exchange, const char *client, struct error *err);

// For the response to come. A later value replaces an earlier one.
void http_set_header(struct http_exchange *exchange, const char *name, const char *value);
// The same, unless it has a value already.
void http_default_header(struct http_exchange *exchange, const char *name, const char *value);
// Has the client save the response. In the name, _ stands for all but letters, digits, . and -.
void http_name_download(struct http_exchange *exchange, const char *name);
// `type` is NULL where there is no content. A later response replaces one that has not been sent.
void http_respond(struct http_exchange *exchange, unsigned status, const char *type,
                  const char *content);
// Takes the descriptor.
void http_respond_file(struct http_exchange *exchange, const char *type, int fd, size_t bytes);
// 0 until there is a response.
unsigned http_status(const struct http_exchange *exchange);

// A paused exchange is never released, even if its client has gone. One other thread at a time may
// read its request and respond. A response that it has by then is sent when it is resumed.
void http_pause(struct http_exchange *exchange);
void http_resume(struct http_exchange *exchange);

// A response that is sent piece by piece. A client that has gone is noticed only by sending.
void http_stream_begin(struct http_exchange *exchange, const char *type);
void http_stream_send(struct http_exchange *exchange, const char *text);
void http_stream_end(struct http_exchange *exchange);
