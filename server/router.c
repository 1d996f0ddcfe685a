#include "server/router.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "db/audit.h"
#include "db/snapshot.h"
#include "server/admission.h"
#include "server/site/proctor.h"
#include "server/site/readers.h"

// A request on its way to its response.
struct call {
    struct read read;
    struct write_waiter waiter;
    struct request request;
    const struct route *route;
    int64_t start_ns;
    bool failed;
    struct error err;
};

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
    [ERROR_BUSY] = {503, "Service Unavailable"},
    [ERROR_SYSTEM] = {500, "Internal Server Error"},
};

// Takes `consequences`, which may be NULL.
static void refuse(struct http_exchange *exchange, struct refusal refusal, const char *detail,
                   cJSON *consequences)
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
    cJSON_AddItemToObject(problem, "consequences", consequences);
    AUTO_FREE char *text = json_print(problem);
    http_respond(exchange, refusal.status, "application/problem+json", text);
}

static struct request request_begin(struct site *site, struct http_exchange *exchange)
{
    return (struct request){.site = site,
                            .db = site->db,
                            .exchange = exchange,
                            .now_ms = site->settings->now_ms(),
                            .arrival_changes = db_change_count(site->db)};
}

static void request_end(struct request *request)
{
    free(request->parameter);
    cJSON_Delete(request->body);
    cJSON_Delete(request->reply);
    cJSON_Delete(request->carried);
    cJSON_Delete(request->consequences);
}

// Nothing is kept of the body of a request that will be refused.
size_t router_body_limit(void *site, struct http_exchange *exchange)
{
    CLEANUP(request_end) struct request request = request_begin(site, exchange);
    const struct route *route = NULL;
    struct error repeated_later = {0};
    bool welcome = !http_is_read(exchange) &&
                   admission_find_route(&request, &route, &repeated_later) &&
                   admission_check_caller(&request, route, &repeated_later);
    return welcome ? route->max_body_bytes : 0;
}

// The reply is freed before the response is made. Otherwise that would keep the reply's memory in
// the heap, and the event loop would later pay for giving it back.
static void send_reply(struct request *request, const struct route *route)
{
    bool has_content = !http_status(request->exchange) && route->status != 204;
    AUTO_FREE char *text = has_content ? json_print(request->reply) : NULL;
    request_reply(request, NULL);
    if (!http_status(request->exchange)) {
        http_respond(request->exchange, route->status, text ? "application/json" : NULL,
                     text ? text : "");
    }
}

// A PATCH or a PUT carries settings. Any other body may hold a candidate's name, and is not kept.
static bool audit(const struct request *request, struct error *err)
{
    const struct http_exchange *exchange = request->exchange;
    bool sets = strcmp(exchange->method, "PATCH") == 0 || strcmp(exchange->method, "PUT") == 0;
    AUTO_FREE char *detail =
        (sets || request->audits_body) && request->body->child ? json_print(request->body) : NULL;
    struct audit_entry entry = {request->event_id, request->now_ms, request->caller.name,
                                request->audit,    exchange->path,  detail};
    return audit_record(request->db, &entry, err);
}

// Our own failures name paths and tables, which only the log and an admin get.
static void refuse_for_error(struct request *request, const struct error *err)
{
    struct refusal refusal = refusals[err->kind];
    refuse(request->exchange, refusal,
           refusal.status != 500 || request->caller.role == ROLE_ADMIN
               ? err->message
               : "the server failed: try again, or tell an admin, who finds the reason in the log",
           TAKE(request->consequences));
}

static void refuse_for_load(const struct site *site, struct http_exchange *exchange)
{
    const struct connections *connections = http_connections(site->http);
    AUTO_FREE char *detail = NULL;
    if (exchange->surplus == SURPLUS_FOR_ADDRESS) {
        detail = string_format("your address is at its limit of %zu connections: close some",
                               connections_most_per_address(connections));
        refuse(exchange, refusals[ERROR_TOO_MANY], detail, NULL);
        return;
    }
    detail = exchange->surplus
                 ? string_format("the server is at its limit of %zu connections: try again",
                                 connections->most)
                 : string_copy("the server is holding too many requests: try again");
    refuse(exchange, (struct refusal){503, "Service Unavailable"}, detail, NULL);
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

static void call_free(void *context)
{
    struct call *call = context;
    request_end(&call->request);
    free(call);
}

static void drop(struct read *read)
{
    call_free(read);
}

// Ends a call, which has its response unless it waits for the hasher.
static void finish(struct call *call)
{
    struct request *request = &call->request;
    struct traffic *traffic = &request->site->traffic;
    unsigned status = http_status(request->exchange);
    traffic->too_large += status == 413;
    traffic->too_many += status == 429;
    traffic->unavailable += status == 503;
    log_request(request, call->route, (double)(clock_monotonic_ns() - call->start_ns) / 1e9,
                &call->err);
    if (status) {
        http_resume(request->exchange);
    }
    call_free(call);
}

// What was asked is done, and the answer must say so whether or not this works.
static void note_success(struct request *request)
{
    struct error err = {0};
    if (request->audit && !audit(request, &err)) {
        log_error("%s %s, which the audit log lacks: %s", request->caller.name, request->audit,
                  err.message);
    }
    request->audit = NULL;
}

// Once its handlers have run.
static void conclude(struct call *call)
{
    struct request *request = &call->request;
    if (call->failed && !request->paused) {
        refuse_for_error(request, &call->err);
    } else if (!call->failed) {
        note_success(request);
        send_reply(request, call->route);
    }
    finish(call);
}

// Sends it on to wherever its last handler has asked.
static void proceed(struct call *call)
{
    struct request *request = &call->request;
    if (call->failed || (!request->next && !request->awaits_writes)) {
        conclude(call);
        return;
    }
    http_pause(request->exchange);
    if (request->awaits_writes) {
        note_success(request);
        writer_await(request->site, &call->waiter);
        return;
    }
    AUTO_FREE char *client = request_client(request);
    AUTO_FREE char *address = http_client_address(request->exchange);
    call->read.shared_work = request->shared_work;
    readers_add(request->site->readers, &call->read, client, address);
}

static void end_wait(void *context, const struct error *failure)
{
    struct call *call = context;
    call->request.awaits_writes = false;
    if (failure) {
        call->failed = true;
        call->err = *failure;
    }
    proceed(call);
}

// While it waited, the caller's rights may have ended, and the memory for answers run out. A
// request that may have changed something already must be answered regardless.
static bool start_read(struct read *read)
{
    struct call *call = (struct call *)read;
    struct request *request = &call->request;
    request->snapshot_changes = db_change_count(request->db);
    if (!http_is_read(request->exchange)) {
        return true;
    }
    request->now_ms = request->site->settings->now_ms();
    request->exchange->overloaded = http_is_overloaded(request->site->http);
    call->failed = !admission_check_caller(request, call->route, &call->err);
    return !call->failed && !request->exchange->overloaded;
}

static void perform_read(struct read *read, struct db *db)
{
    struct call *call = (struct call *)read;
    struct request *request = &call->request;
    route_handler *handler = TAKE(request->next);
    request->db = db;
    call->failed = !snapshot_begin(db, &request->snapshot, &call->err);
    // The clock is read second, or the snapshot could hold what a freeze has hidden by its time.
    request->now_ms = request->site->settings->now_ms();
    call->failed = call->failed || !handler(request, &call->err);
    txn_rollback(&request->snapshot);
    request->db = request->site->db;
    // Even printing and freeing a reply may be too much for the event loop.
    if (call->failed) {
        request_reply(request, NULL);
    } else if (!request->next) {
        send_reply(request, call->route);
    }
}

static void resume(struct call *call)
{
    struct request *request = &call->request;
    if (!call->failed && request->next) {
        route_handler *handler = TAKE(request->next);
        request->now_ms = request->site->settings->now_ms();
        call->failed = !handler(request, &call->err);
    }
    proceed(call);
}

static void end_read(struct read *read)
{
    struct call *call = (struct call *)read;
    if (call->request.exchange->overloaded) {
        refuse_for_load(call->request.site, call->request.exchange);
        finish(call);
    } else {
        resume(call);
    }
}

static bool handle(struct call *call)
{
    struct request *request = &call->request;
    if (!admission_find_route(request, &call->route, &call->err) ||
        !admission_check_caller(request, call->route, &call->err) ||
        !admission_count_request(request, &call->err) ||
        !admission_read_body(request, call->route, &call->err)) {
        return false;
    }
    request->audit = call->route->audit;
    proctor_turn(request->site, request->now_ms);
    return admission_is_slow_read(call->route) ? request_use_reader(request, call->route->handle)
                                               : call->route->handle(request, &call->err);
}

void router_answer(void *site, struct http_exchange *exchange)
{
    struct histogram *handling = &((struct site *)site)->traffic.handling;
    int64_t start_ns = clock_monotonic_ns();
    http_set_header(exchange, "Cache-Control", "no-store");
    http_set_header(exchange, "X-Content-Type-Options", "nosniff");
    struct call *call = memory_new(1, sizeof *call);
    call->read = (struct read){
        .on_start = start_read, .perform = perform_read, .on_done = end_read, .drop = drop};
    call->waiter = (struct write_waiter){.context = call, .on_done = end_wait, .drop = call_free};
    call->request = request_begin(site, exchange);
    call->request.reply = cJSON_CreateObject();
    call->start_ns = start_ns;
    if (exchange->overloaded || exchange->surplus) {
        refuse_for_load(site, exchange);
        finish(call);
    } else {
        call->failed = !handle(call);
        proceed(call);
    }
    histogram_add(handling, (double)(clock_monotonic_ns() - start_ns) / 1e9);
}
