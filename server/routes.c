#include "server/routes.h"

#include "server/handlers.h"

#define SMALL (16 * KIB)
// JSON may spend six bytes on one of source.
#define WITH_SOURCE (6 * SOURCE_MAX_BYTES + SMALL)

// clang-format off
const struct route routes[] = {
    {"GET",    "/healthz",                                     ACCESS_ANYONE, health_get,              200, 0},
    {"GET",    "/metrics",                                     ACCESS_ANYONE, metrics_get,             200, 0},

    {"GET",    API "/session",                                 ACCESS_ANYONE, session_get,             200, 0},
    {"POST",   API "/session",                                 ACCESS_ANYONE, session_create,          201, SMALL},
    {"DELETE", API "/session",                                 ACCESS_MEMBER, session_delete,          204, 0},
    {"POST",   API "/users",                                   ACCESS_ANYONE, user_create,             201, SMALL},
    {"POST",   API "/tokens",                                  ACCESS_ANYONE, token_create,            201, SMALL},

    {"GET",    API "/problems",                                ACCESS_ANYONE, problems_get,            200, 0},
    {"GET",    API "/problems/{slug}",                         ACCESS_ANYONE, problem_get,             200, 0},
    {"GET",    API "/problems/{slug}/leaderboard",             ACCESS_ANYONE, leaderboard_get,         200, 0},

    {"POST",   API "/submissions",                             ACCESS_MEMBER, submission_create,       202, WITH_SOURCE},
    {"GET",    API "/submissions/{id}",                        ACCESS_ANYONE, submission_get,          200, 0},
    {"GET",    API "/submissions/{id}/events",                 ACCESS_MEMBER, submission_events_get,   200, 0},
    {0},
};
// clang-format on

const struct route page_route = {"GET", "/", ACCESS_ANYONE, page_get, 200, 0};
