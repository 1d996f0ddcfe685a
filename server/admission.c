#include "server/admission.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "db/callers.h"
#include "server/accounts/secret.h"
#include "server/api/handlers.h"

// Far above the 10,000 of a draft with all its edits.
#define BODY_MAX_VALUES 32768

// Their work grows with what is stored.
static route_handler *const slow_reads[] = {
    admin_audit_get,  admin_invitations_get,
    admin_outbox_get, admin_users_get,
    candidates_get,   contest_submissions_get,
    entrants_get,     event_audit_get,
    event_get,        events_get,
    finals_get,       history_get,
    messages_get,     playback_get,
    rejudge_get,      report_get,
    reservations_get, results_export,
    side_by_side_get, similar_pairs_get,
    solutions_get,    tokens_get,
    archive_get,      own_problem_get,
    own_problems_get,
};

// All that a private site lets a visitor call. The pages hold no data.
static route_handler *const ways_in[] = {
    health_get,     metrics_get, page_get,  password_reset, password_reset_request,
    session_create, session_get, sso_begin, sso_finish,     token_create,
    user_create,
};

static bool is_among(const struct route *route, route_handler *const *handlers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (route->handle == handlers[i]) {
            return true;
        }
    }
    return false;
}

bool admission_is_slow_read(const struct route *route)
{
    return is_among(route, slow_reads, ARRAY_COUNT(slow_reads));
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

bool admission_find_route(struct request *request, const struct route **found, struct error *err)
{
    const char *path = request->exchange->path;
    const char *method = http_is_read(request->exchange) ? "GET" : request->exchange->method;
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
    return (http_is_read(request->exchange) && !text_starts_with(path, "/api/")) ||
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
    if (http_is_read(request->exchange) ||
        secret_equals(&csrf, http_header(request->exchange, "X-CSRF-Token"))) {
        return use_token(request, TOKEN_SESSION, cookie, err);
    }
    return route->access == ACCESS_ANYONE ||
           error_set(err, ERROR_FORBIDDEN, "the X-CSRF-Token is missing or stale: reload the page");
}

// A candidate is an outsider, who gets only what their screen needs.
static bool check_candidate(struct request *request, const struct route *route, struct error *err)
{
    int64_t id = 0;
    bool is_theirs = false;
    if (route->handle == submission_get) {
        return request_own_submission(request, &id, err);
    }
    return (route->handle != problem_get ||
            sitting_has_problem(request->db, request->caller.id, request->parameter, &is_theirs,
                                err)) &&
           (is_theirs || error_set(err, ERROR_FORBIDDEN,
                                   "this site is private, and that is no part of your screen"));
}

bool admission_check_caller(struct request *request, const struct route *route, struct error *err)
{
    request->caller = (struct user){0};
    if (!identify(request, route, err)) {
        return false;
    }
    bool is_closed = request->site->settings->is_private && route->access == ACCESS_ANYONE &&
                     !is_among(route, ways_in, ARRAY_COUNT(ways_in));
    if (is_closed && request->caller.role == ROLE_CANDIDATE) {
        return check_candidate(request, route, err);
    }
    if ((route->access != ACCESS_ANYONE || is_closed) && !request->caller.id) {
        return error_set(err, ERROR_UNAUTHENTICATED,
                         "sign in, or send a token as Authorization: Bearer");
    }
    const char *needed = access_name(route->access);
    return access_allows(route->access, &request->caller) ||
           error_set(err, ERROR_FORBIDDEN, "only %s %s may do this",
                     strchr("aeiou", *needed) ? "an" : "a", needed);
}

bool admission_count_request(struct request *request, struct error *err)
{
    AUTO_FREE char *client = request_client(request);
    return http_count_for(request->exchange, client, err);
}

// Parsing takes time by the value, and a body of the largest size has room for 800,000.
static bool check_value_count(const struct buffer *body, struct error *err)
{
    size_t count = 0;
    bool quoted = false;
    for (size_t i = 0; i < body->bytes; i++) {
        char letter = body->data[i];
        quoted ^= letter == '"';
        count += !quoted && (letter == ',' || letter == '[' || letter == '{');
        i += letter == '\\';
    }
    return count < BODY_MAX_VALUES ||
           error_set(err, ERROR_TOO_LARGE, "the JSON has more than %d values", BODY_MAX_VALUES);
}

static bool refuse_size(const struct route *route, struct error *err)
{
    if (route->handle == archive_put || route->handle == draft_change) {
        return error_set(err, ERROR_TOO_LARGE,
                         "the request is too large: a problem's files can take %llu MiB in all",
                         PACKAGE_MAX_BYTES / MIB);
    }
    if (route->max_body_bytes > SOURCE_MAX_BYTES) {
        return error_set(err, ERROR_TOO_LARGE,
                         "the request is too large: source is limited to %llu KiB",
                         SOURCE_MAX_BYTES / KIB);
    }
    return error_set(err, ERROR_TOO_LARGE, "the request is too large: its limit is %llu KiB",
                     route->max_body_bytes / KIB);
}

bool admission_read_body(struct request *request, const struct route *route, struct error *err)
{
    const struct http_exchange *exchange = request->exchange;
    if (exchange->too_large && route->max_body_bytes) {
        return refuse_size(route, err);
    }
    if (!exchange->body.bytes || route->handle == archive_put) {
        request->body = cJSON_CreateObject();
        return true;
    }
    if (http_has_type(exchange, "multipart/form-data")) {
        return http_parse_form(exchange, &request->body, err);
    }
    return check_value_count(&exchange->body, err) &&
           json_parse(exchange->body.data, exchange->body.bytes, &request->body, err) &&
           (cJSON_IsObject(request->body) ||
            error_set(err, ERROR_INVALID, "the body must be a JSON object"));
}
