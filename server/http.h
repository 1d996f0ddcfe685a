// HTTP over libmicrohttpd, driven by the caller's event loop. Nothing else uses that library.
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/json.h"

#define HTTP_MAX_CONNECTIONS 4096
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
    // The handler's own state, released with the exchange.
    void *attachment;
    void (*release)(void *attachment);
};

struct http_handler {
    void *context;
    // Called once the headers are in.
    size_t (*body_limit)(void *context, struct http_exchange *exchange);
    // Called once the body is in, and again after each pause. It responds, or pauses.
    void (*answer)(void *context, struct http_exchange *exchange);
};

// Takes the listening socket.
MUST_USE bool http_start(int *listener, const struct http_handler *handler, struct http **http,
                         struct error *err);
void http_stop(struct http **http);
// Call http_turn when this is readable, or at the deadline, which is monotonic.
int http_fd(const struct http *http);
int64_t http_deadline_ms(const struct http *http);
void http_turn(struct http *http);
// How many responses have had a status from 100 × `hundreds` to 99 more.
uint64_t http_response_count(const struct http *http, unsigned hundreds);

// These three yield NULL where the request has no such thing.
const char *http_header(const struct http_exchange *exchange, const char *name);
const char *http_cookie(const struct http_exchange *exchange, const char *name);
const char *http_query(const struct http_exchange *exchange, const char *name);
bool http_has_type(const struct http_exchange *exchange, const char *media_type);
// The client's IP address. The caller frees it.
MUST_USE char *http_client_address(const struct http_exchange *exchange);
// A multipart body as an object of strings. Bytes that are not UTF-8 become U+FFFD. Fails with
// ERROR_INVALID on a malformed form, a repeated field or a NUL.
MUST_USE bool http_parse_form(const struct http_exchange *exchange, cJSON **form,
                              struct error *err);

// For the response to come. A later value replaces an earlier one.
void http_set_header(struct http_exchange *exchange, const char *name, const char *value);
// The same, unless it has a value already.
void http_default_header(struct http_exchange *exchange, const char *name, const char *value);
// `type` is NULL where there is no content.
void http_respond(struct http_exchange *exchange, unsigned status, const char *type,
                  const char *content);
// Takes the descriptor.
void http_respond_file(struct http_exchange *exchange, const char *type, int fd, size_t bytes);
bool http_has_responded(const struct http_exchange *exchange);

// A paused exchange is never released, even if its client has gone.
void http_pause(struct http_exchange *exchange);
void http_resume(struct http_exchange *exchange);

// A response that is sent piece by piece. A client that has gone is noticed only by sending.
void http_stream_begin(struct http_exchange *exchange, const char *type);
void http_stream_send(struct http_exchange *exchange, const char *text);
void http_stream_end(struct http_exchange *exchange);
