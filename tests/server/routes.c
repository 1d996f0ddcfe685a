// Tests that are generated from the route table.
#include "server/routes.h"
#include "base/text.h"
#include "tests/server/harness.h"

static const char *api_path(const struct route *route)
{
    return text_starts_with(route->path, API) ? route->path + strlen(API) : NULL;
}

static void openapi_has_every_route(NO_STATE)
{
    const char *access_names[] = {
        [ACCESS_ANYONE] = "anyone", [ACCESS_MEMBER] = "member", [ACCESS_ADMIN] = "admin"};
    const cJSON *paths = json_member(openapi(), "paths");
    for (const struct route *route = routes; route->path; route++) {
        if (!api_path(route)) {
            continue;
        }
        const cJSON *operation =
            cJSON_GetObjectItem(json_member(paths, api_path(route)), route->method);
        if (strcmp(json_string_or(operation, "x-access", ""), access_names[route->access]) != 0 ||
            !json_member(json_member(operation, "responses"), text("%u", route->status)) ||
            !json_member(operation, "requestBody") != !route->max_body_bytes) {
            fail_msg("openapi.json differs on %s %s", route->method, route->path);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(openapi_has_every_route),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
