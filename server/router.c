#include "server/router.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/text.h"
#include "db/audit.h"
#include "db/callers.h"
#include "server/handlers.h"
#include "server/proctor.h"
#include "server/routes.h"
#include "server/secret.h"

struct refusal {
    unsigned status;
    const char *title;
};

static const struct refusal refusals[] = {
    [ERROR_NONE] = {500, "Internal Server Error"},
    [ERROR_INVALID] = {400, "Bad Request"},
    [ERROR_TOO_LARGE] = {413, "Content Too Large"},
    [ERROR_TOO_MANY] = {429, "Too Many Requests"},
    [ERROR_NOT_FOUND] = {404, "Not Found"},
    [ERROR_CONFLICT] = {409, "Conflict"},
    [ERROR_UNAUTHENTICATED] = {401, "Unauthorized"},
    [ERROR_FORBIDDEN] = {403, "Forbidden"},
    [ERROR_UNSUPPORTED] = {405, "Method Not Allowed"},
    [ERROR_NO_SPACE] = {507, "Insufficient Storage"},
    [ERROR_SYSTEM] = {500, "Internal Server Error"},
};

static bool is_read(const struct http_exchange *exchange)
{
    return strcmp(exchange->method, "GET") == 0 || strcmp(exchange->method, "HEAD") == 0;
}

static bool path_matches(const char *pattern, const char *path, char **parameter)
{
    size_t fixed = strcspn(pattern, "{");
    if (!pattern[fixed]) {
        return strcmp(pattern, path) == 0;
    }
    if (strncmp(pattern, path, fixed) != 0) {
        return false;
    }
    size_t length = strcspn(path + fixed, "/");
    if (!length || strcmp(strchr(pattern, '}') + 1, path + fixed + length) != 0) {
        return false;
    }
    free(*parameter);
    *parameter = text_from_bytes(path + fixed, length);
    return true;
}

static bool find_route(struct request *request, const struct route **found, struct error *err)
{
    const char *path = request->exchange->path;
    const char *method = is_read(request->exchange) ? "GET" : request->exchange->method;
    AUTO_BUFFER struct buffer allowed = {0};
    for (const struct route *route = routes; route->path; route++) {
        if (!path_matches(route->path, path, &request->parameter)) {
            continue;
        }
        if (strcmp(route->method, method) == 0) {
            *found = route;
            return true;
        }
        buffer_printf(&allowed, "%s%s", allowed.bytes ? ", " : "", route->method);
    }
    if (allowed.bytes) {
        http_set_header(request->exchange, "Allow", allowed.data);
        return error_set(err, ERROR_UNSUPPORTED, "this route takes only %s", allowed.data);
    }
    *found = &page_route;
    return (is_read(request->exchange) && !text_starts_with(path, "/api/")) ||
           error_set(err, ERROR_NOT_FOUND, "there is no route %.200s", path);
}

static bool use_token(struct request *request, enum token_kind kind, const char *text,
                      struct error *err)
{
    struct user user = {0};
    struct token token = {0};
    if (!caller_find(request->db, kind, secret_hash(text).text, request->now_ms, &token, &user,
                     err)) {
        return false;
    }
    if (user.id && !user.disabled) {
        request->caller = user;
        request->token = token;
    }
    return true;
}

// A browser sends its cookie whichever site asks it to. So a request that changes something is a
// visitor's unless it also has the CSRF token, which only our own pages can read.
static bool identify(struct request *request, const struct route *route, struct error *err)
{
    // A scraper's token is no person's.
    if (route->handle == metrics_get) {
        return true;
    }
    const char *token = http_bearer_token(request->exchange);
    if (token) {
        return use_token(request, TOKEN_API, token, err) &&
               (request->caller.id ||
                error_set(err, ERROR_UNAUTHENTICATED, "the token is unknown or revoked"));
    }
    const char *cookie = http_cookie(request->exchange, SESSION_COOKIE);
    if (!cookie) {
        return true;
    }
    struct secret csrf = secret_csrf(cookie);
    if (is_read(request->exchange) ||
        secret_equals(&csrf, http_header(request->exchange, "X-CSRF-Token"))) {
        return use_token(request, TOKEN_SESSION, cookie, err);
    }
    return route->access == ACCESS_ANYONE ||
           error_set(err, ERROR_FORBIDDEN, "the X-CSRF-Token is missing or stale: reload the page");
}

static bool admit(struct request *request, const struct route *route, struct error *err)
{
    if (!identify(request, route, err)) {
        return false;
    }
    if (route->access != ACCESS_ANYONE && !request->caller.id) {
        return error_set(err, ERROR_UNAUTHENTICATED,
                         "sign in, or send a token as Authorization: Bearer");
    }
    const char *needed = access_name(route->access);
    return access_allows(route->access, &request->caller) ||
           error_set(err, ERROR_FORBIDDEN, "only %s %s may do this",
                     strchr("aeiou", *needed) ? "an" : "a", needed);
}

static bool refuse_size(const struct route *route, struct error *err)
{
    if (route->max_body_bytes > SOURCE_MAX_BYTES) {
        return error_set(err, ERROR_TOO_LARGE,
                         "the request is too large: source is limited to %llu KiB",
                         SOURCE_MAX_BYTES / KIB);
    }
    return error_set(err, ERROR_TOO_LARGE, "the request is too large: its limit is %llu KiB",
                     route->max_body_bytes / KIB);
}

static bool read_body(struct request *request, const struct route *route, struct error *err)
{
    const struct http_exchange *exchange = request->exchange;
    if (exchange->too_large && route->max_body_bytes) {
        return refuse_size(route, err);
    }
    if (!exchange->body.bytes) {
        request->body = cJSON_CreateObject();
        return true;
    }
    if (http_has_type(exchange, "multipart/form-data")) {
        return http_parse_form(exchange, &request->body, err);
    }
    return json_parse(exchange->body.data, exchange->body.bytes, &request->body, err) &&
           (cJSON_IsObject(request->body) ||
            error_set(err, ERROR_INVALID, "the body must be a JSON object"));
}

static void send_json(struct http_exchange *exchange, unsigned status, const char *type,
                      const cJSON *json)
{
    AUTO_FREE char *text = json_print(json);
    http_respond(exchange, status, type, text);
}

static void refuse(struct http_exchange *exchange, struct refusal refusal, const char *detail)
{
    if (refusal.status == 401) {
        http_set_header(exchange, "WWW-Authenticate", "Bearer");
    }
    if (refusal.status == 429 || refusal.status == 503) {
        http_default_header(exchange, "Retry-After", "5");
    }
    AUTO_JSON cJSON *problem = cJSON_CreateObject();
    cJSON_AddStringToObject(problem, "title", refusal.title);
    cJSON_AddNumberToObject(problem, "status", refusal.status);
    json_add_text(problem, "detail", detail);
    send_json(exchange, refusal.status, "application/problem+json", problem);
}

static struct request request_begin(struct site *site, struct http_exchange *exchange)
{
    return (struct request){
        .site = site, .db = site->db, .exchange = exchange, .now_ms = site->settings->now_ms()};
}

static void request_end(struct request *request)
{
    free(request->parameter);
    cJSON_Delete(request->body);
    cJSON_Delete(request->reply);
}

// Nothing is kept of the body of a request that will be refused.
size_t router_body_limit(void *site, struct http_exchange *exchange)
{
    CLEANUP(request_end) struct request request = request_begin(site, exchange);
    const struct route *route = NULL;
    struct error repeated_later = {0};
    bool welcome = !is_read(exchange) && find_route(&request, &route, &repeated_later) &&
                   admit(&request, route, &repeated_later);
    return welcome ? route->max_body_bytes : 0;
}

static void send_reply(const struct request *request, const struct route *route)
{
    if (http_status(request->exchange)) {
        return;
    }
    if (route->status == 204) {
        http_respond(request->exchange, route->status, NULL, "");
    } else {
        send_json(request->exchange, route->status, "application/json", request->reply);
    }
}

// A PATCH or a PUT carries settings. Any other body may hold a candidate's name, and is not kept.
static bool audit(const struct request *request, struct error *err)
{
    const struct http_exchange *exchange = request->exchange;
    bool sets = strcmp(exchange->method, "PATCH") == 0 || strcmp(exchange->method, "PUT") == 0;
    AUTO_FREE char *detail = sets && request->body->child ? json_print(request->body) : NULL;
    struct audit_entry entry = {request->event_id, request->now_ms, request->caller.name,
                                request->audit,    exchange->path,  detail};
    return audit_record(request->db, &entry, err);
}

static bool handle(struct request *request, const struct route *route, struct error *err)
{
    request->audit = route->audit;
    proctor_turn(request->site, request->now_ms);
    if (!route->handle(request, err)) {
        return false;
    }
    // What was asked is done, and the answer must say so.
    if (request->audit && !audit(request, err)) {
        log_error("%s %s, which the audit log lacks: %s", request->caller.name, request->audit,
                  err->message);
    }
    return true;
}

static void refuse_for_load(const struct site *site, struct http_exchange *exchange)
{
    AUTO_FREE char *detail =
        exchange->surplus
            ? string_format("the server is at its limit of %ld connections: try again",
                            site->settings->http.max_connections)
            : string_copy("the server is holding too many requests: try again");
    refuse(exchange, (struct refusal){503, "Service Unavailable"}, detail);
}

// The log has the route, and never the path or the query, which may hold a secret.
static void log_request(const struct request *request, const struct route *route, double seconds,
                        const struct error *err)
{
    unsigned status = http_status(request->exchange);
    if (!status || (status != 500 && !request->site->settings->log_requests)) {
        return;
    }
    AUTO_FREE char *client = http_client_address(request->exchange);
    AUTO_JSON cJSON *fields = cJSON_CreateObject();
    json_add_text(fields, "method", request->exchange->method);
    json_add_text(fields, "route", route ? route->path : "");
    json_add_integer(fields, "status", status);
    json_add_integer(fields, "us", (int64_t)(seconds * 1e6));
    json_add_text(fields, "client", client);
    json_add_integer(fields, "user", request->caller.id);
    log_write(status == 500 ? "error" : "info", fields, "%s",
              status == 500 ? err->message : "answered");
}

static void count_request(struct traffic *traffic, unsigned status, double seconds)
{
    histogram_add(&traffic->handling, seconds);
    traffic->too_large += status == 413;
    traffic->too_many += status == 429;
    traffic->unavailable += status == 503;
}

void router_answer(void *site, struct http_exchange *exchange)
{
    int64_t start_ns = clock_monotonic_ns();
    http_set_header(exchange, "Cache-Control", "no-store");
    http_set_header(exchange, "X-Content-Type-Options", "nosniff");
    CLEANUP(request_end) struct request request = request_begin(site, exchange);
    request.reply = cJSON_CreateObject();
    const struct route *route = NULL;
    struct error err = {0};
    if (exchange->overloaded || exchange->surplus) {
        refuse_for_load(site, exchange);
    } else if (find_route(&request, &route, &err) && admit(&request, route, &err) &&
               read_body(&request, route, &err) && handle(&request, route, &err)) {
        send_reply(&request, route);
    } else if (!request.paused) {
        refuse(exchange, refusals[err.kind], err.message);
    }
    double seconds = (double)(clock_monotonic_ns() - start_ns) / 1e9;
    count_request(&request.site->traffic, http_status(exchange), seconds);
    log_request(&request, route, seconds, &err);
}
