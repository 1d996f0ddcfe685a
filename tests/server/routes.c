// Tests that are generated from the route table.
#include "server/routes.h"
#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"
#include "server/api/handlers.h"
#include "tests/server/events.h"

static const char *api_path(const struct route *route)
{
    return text_starts_with(route->path, API) ? route->path + strlen(API) : NULL;
}

static void openapi_is_the_route_table(NO_STATE)
{
    const cJSON *paths = json_member(openapi(), "paths");
    int unmatched = 0;
    const cJSON *operations = NULL;
    cJSON_ArrayForEach (operations, paths) {
        unmatched += cJSON_GetArraySize(operations);
    }
    for (const struct route *route = routes; route->path; route++) {
        if (!api_path(route)) {
            continue;
        }
        const cJSON *operation =
            cJSON_GetObjectItem(json_member(paths, api_path(route)), route->method);
        if (strcmp(json_string_or(operation, "x-access", ""), access_name(route->access)) != 0 ||
            !json_member(json_member(operation, "responses"), text("%u", route->status)) ||
            !json_member(operation, "requestBody") != !route->max_body_bytes) {
            fail_msg("openapi.json differs on %s %s", route->method, route->path);
        }
        unmatched--;
    }
    assert_int_equal(unmatched, 0);
}

enum standing {
    OUTSIDE,
    TAKING_PART,
    REVIEWING,
    MANAGING,
};

struct caller {
    const char *name; // NULL for a visitor
    enum role role;
    enum standing standing; // in Olga's contest and her screen
};

// Bob, Rex and Oscar have the roles of Ada, Rita and Olga, but no part in what is theirs.
static const struct caller callers[] = {
    {NULL, ROLE_MEMBER, OUTSIDE},       {"bob", ROLE_MEMBER, OUTSIDE},
    {"rex", ROLE_REVIEWER, OUTSIDE},    {"oscar", ROLE_ORGANISER, OUTSIDE},
    {"other", ROLE_CANDIDATE, OUTSIDE}, {"cleo", ROLE_CANDIDATE, TAKING_PART},
    {"ada", ROLE_MEMBER, TAKING_PART},  {"rita", ROLE_REVIEWER, REVIEWING},
    {"olga", ROLE_ORGANISER, MANAGING}, {"root", ROLE_ADMIN, MANAGING},
};

// Makes contest 1, by roster, with Ada as entrant 1 and her question 1; screen 2, with Cleo as
// candidate 2; and submissions 1 and 2, which are theirs. Returns the caller's header.
static const char *build_world(const struct caller *caller)
{
    make_contest("'access':'roster','staff':['rita']");
    expect(200, OLGA, "POST", "/contests/1/roster", "{'csv':'ada'}");
    expect(201, ADA, "POST", "/contests/1/questions", "{'text':'confidential'}");
    site_set_clock(START_MS);
    await(ADA, submit_entry(ADA, "confidential"));
    make_screen("'staff':['rita']");
    const char *cleo = invite(2, "confidential");
    expect(200, cleo, "POST", "/candidate/start", NULL);
    await(cleo, submit_with(cleo, "'problem':'" SECRET "'", "confidential"));
    expect(201, as("oscar"), "POST", "/screens",
           "{'title':'Other','device':'Test GPU','problems':['vector-add'],'duration_ms':60000}");
    const char *other =
        link_header(expect(201, as("oscar"), "POST", "/screens/3/previews", NULL), "path");
    if (caller->role == ROLE_CANDIDATE) {
        return caller->standing == TAKING_PART ? cleo : other;
    }
    return caller->name ? as(caller->name) : NULL;
}

static bool is_of_screen(const char *path)
{
    return text_starts_with(path, "/screens/") || text_starts_with(path, "/candidates/");
}

static const char *aim(const char *path, const struct caller *caller)
{
    const char *hole = strchr(path, '{');
    if (!hole) {
        return path;
    }
    bool second = is_of_screen(path) ||
                  (caller->role == ROLE_CANDIDATE && text_starts_with(path, "/submissions/"));
    const char *id = second ? "2" : "1";
    const char *word = text_starts_with(hole, "{name}") ? "ada" : SECRET;
    return text("%.*s%s%s", (int)(hole - path), path, text_starts_with(hole, "{id}") ? id : word,
                strchr(hole, '}') + 1);
}

static bool has_role_for(enum access access, const struct caller *caller)
{
    const enum role least[] = {[ACCESS_REVIEWER] = ROLE_REVIEWER,
                               [ACCESS_ORGANISER] = ROLE_ORGANISER,
                               [ACCESS_ADMIN] = ROLE_ADMIN};
    if (caller->role == ROLE_CANDIDATE) {
        return access < ACCESS_MEMBER;
    }
    return access != ACCESS_CANDIDATE && caller->role >= least[access];
}

static bool has_standing_for(const char *path, const struct caller *caller)
{
    if (text_starts_with(path, "/problems/")) {
        return caller->standing != OUTSIDE || caller->role == ROLE_ORGANISER;
    }
    // It is from the operator's folder, and so has no authors.
    if (text_starts_with(path, "/organiser/problems/") && !strstr(path, "/practice")) {
        return caller->role == ROLE_ADMIN;
    }
    if (strstr(path, "/cancel") || strstr(path, "/publication")) {
        return caller->standing == TAKING_PART || caller->role == ROLE_ADMIN;
    }
    bool of_contest = text_starts_with(path, "/contests/");
    return !strstr(path, "{id}") ||
           (caller->standing != OUTSIDE && !(of_contest && caller->role == ROLE_CANDIDATE));
}

// 0 where the route is theirs to call.
static long refusal_due(const struct route *route, const struct caller *caller)
{
    if (route->access != ACCESS_ANYONE && !caller->name) {
        return 401;
    }
    if (!has_role_for(route->access, caller)) {
        return 403;
    }
    // Token 1 is Dan's, and nobody but its author publishes a submission.
    if (route->handle == token_revoke ||
        (caller->role == ROLE_ADMIN && route->handle == publication_set)) {
        return 404;
    }
    if (route->handle == own_problem_create || route->handle == archive_put) {
        return 409;
    }
    return has_standing_for(api_path(route), caller) ? 0 : 404;
}

// A stream never ends, so only its status is read.
static struct reply call_route(const struct route *route, const char *path, const char *who)
{
    if (route->handle != contest_events_get) {
        return call(who, route->method, path, route->max_body_bytes ? "{}" : NULL);
    }
    AUTO_CLOSE int fd =
        send_raw(text("GET " API "%s HTTP/1.0\r\n%s\r\n\r\n", path, who ? who : "A: b"));
    const char *heard = read_until(fd, "\r\n\r\n");
    return (struct reply){.status = strtol(strchr(heard, ' '), NULL, 10), .body = heard};
}

static void try_route(const struct route *route, const struct caller *caller, const char *who)
{
    struct reply reply = call_route(route, aim(api_path(route), caller), who);
    long due = refusal_due(route, caller);
    // These may turn away a caller who is allowed: for a wrong password, for naming nothing, or to
    // keep a reference private.
    bool excused = strstr(reply.body, "password") || strstr(route->path, "/shares/") ||
                   strstr(route->path, "/tracks/") || strstr(reply.body, "has no report") ||
                   (route->handle == standalone_get && caller->role < ROLE_ORGANISER) ||
                   (route->handle == question_create && caller->standing > TAKING_PART);
    bool refused = reply.status == 401 || reply.status == 403 || reply.status == 404;
    bool leaks = strstr(reply.body, "argon2") ||
                 (caller->standing == OUTSIDE && strstr(reply.body, "confidential"));
    if ((due ? reply.status != due : refused && !excused) || reply.status >= 500 || leaks) {
        fail_msg("%s %s gave %s %ld: %s", route->method, route->path, caller->name, reply.status,
                 reply.body);
    }
}

// A route that takes away what others need is tried after them.
static int turn_of(const struct route *route)
{
    route_handler *const last[] = {admin_submission_delete, candidate_remove, event_remove,
                                   admin_user_delete, session_delete};
    for (size_t i = 0; i < ARRAY_COUNT(last); i++) {
        if (route->handle == last[i]) {
            return (int)i + 1;
        }
    }
    return 0;
}

static void every_route_serves_just_whom_it_should(void **state)
{
    const struct caller *caller = *state;
    const char *who = build_world(caller);
    for (int turn = 0; turn <= 5; turn++) {
        for (const struct route *route = routes; route->path; route++) {
            if (api_path(route) && turn_of(route) == turn) {
                try_route(route, caller, who);
            }
        }
    }
}

int main(void)
{
    struct CMUnitTest tests[ARRAY_COUNT(callers) + 1] = {FOLDER_TEST(openapi_is_the_route_table)};
    for (size_t i = 0; i < ARRAY_COUNT(callers); i++) {
        tests[i + 1] = (struct CMUnitTest){callers[i].name ? callers[i].name : "visitor",
                                           every_route_serves_just_whom_it_should, event_setup,
                                           site_teardown, (void *)&callers[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
