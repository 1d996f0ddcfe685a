// Tests that are generated from the route table.
#include "server/routes.h"
#include "base/text.h"
#include "tests/server/harness.h"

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

// Aims the route at what is Ada's: her name, or her submission or token, which both have id 1.
static struct reply call_at_ada(const struct route *route, const char *who)
{
    const char *path = api_path(route);
    const char *hole = strchr(path, '{');
    if (hole) {
        const char *filling = text_starts_with(hole, "{id}")     ? "1"
                              : text_starts_with(hole, "{name}") ? "ada"
                                                                 : "vector-add";
        path = text("%.*s%s%s", (int)(hole - path), path, filling, strchr(hole, '}') + 1);
    }
    return call(who, route->method, path, route->max_body_bytes ? "{}" : NULL);
}

// 0 where the route is theirs to call.
static long refusal_due(const struct route *route, bool signed_in)
{
    if (route->access != ACCESS_ANYONE && !signed_in) {
        return 401;
    }
    if (route->access > ACCESS_MEMBER || route->access == ACCESS_CANDIDATE) {
        return 403;
    }
    return strstr(route->path, "{id}") ? 404 : 0;
}

static void no_route_serves_a_visitor_or_the_wrong_person(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *submission = submit(ada, "{'hold':true,'output':['private'],'private':1}");
    sign_up("bob");
    for (const struct route *route = routes; route->path; route++) {
        for (int signed_in = 0; api_path(route) && signed_in < 2; signed_in++) {
            struct reply reply = call_at_ada(route, signed_in ? sign_in("bob") : NULL);
            long due = refusal_due(route, signed_in);
            if ((due && reply.status != due) || reply.status >= 500 ||
                strstr(reply.body, "private") || strstr(reply.body, "argon2")) {
                fail_msg("%s %s gave %ld: %s", route->method, route->path, reply.status,
                         reply.body);
            }
        }
    }
    assert_at(get(ada, submission), "status", "running");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(openapi_is_the_route_table),
        SITE_TEST(no_route_serves_a_visitor_or_the_wrong_person),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
