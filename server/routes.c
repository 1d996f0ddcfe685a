#include "server/routes.h"

#include "server/handlers.h"

#define SMALL (16 * KIB)
// JSON may spend six bytes on one of source.
#define WITH_SOURCE (6 * SOURCE_MAX_BYTES + SMALL)

// clang-format off
const struct route routes[] = {
    {"GET",    "/healthz",                                     ACCESS_ANYONE, 200, health_get,              0},
    {"GET",    "/metrics",                                     ACCESS_ANYONE, 200, metrics_get,             0},

    {"GET",    API "/session",                                 ACCESS_ANYONE, 200, session_get,             0},
    {"POST",   API "/session",                                 ACCESS_ANYONE, 201, session_create,          SMALL},
    {"DELETE", API "/session",                                 ACCESS_MEMBER, 204, session_delete,          0},
    {"POST",   API "/users",                                   ACCESS_ANYONE, 201, user_create,             SMALL},
    {"POST",   API "/tokens",                                  ACCESS_ANYONE, 201, token_create,            SMALL},
    {"GET",    API "/tokens",                                  ACCESS_MEMBER, 200, tokens_get,              0},
    {"DELETE", API "/tokens/{id}",                             ACCESS_MEMBER, 204, token_revoke,            0},
    {"PUT",    API "/account/password",                        ACCESS_MEMBER, 204, password_change,         SMALL},
    {"GET",    API "/account/export",                          ACCESS_MEMBER, 200, account_export,          0},
    {"DELETE", API "/account",                                 ACCESS_MEMBER, 204, account_delete,          SMALL},
    {"POST",   API "/password-resets",                         ACCESS_ANYONE, 200, password_reset,          SMALL},

    {"GET",    API "/users/{name}",                            ACCESS_ANYONE, 200, profile_get,             0},
    {"GET",    API "/ranking",                                 ACCESS_ANYONE, 200, ranking_get,             0},
    {"GET",    API "/problems",                                ACCESS_ANYONE, 200, problems_get,            0},
    {"GET",    API "/problems/{slug}",                         ACCESS_ANYONE, 200, problem_get,             0},
    {"GET",    API "/problems/{slug}/leaderboard",             ACCESS_ANYONE, 200, leaderboard_get,         0},
    {"GET",    API "/problems/{slug}/statistics",              ACCESS_ANYONE, 200, statistics_get,          0},
    {"GET",    API "/problems/{slug}/solutions",               ACCESS_ANYONE, 200, solutions_get,           0},
    {"GET",    API "/tracks",                                  ACCESS_ANYONE, 200, tracks_get,              0},
    {"GET",    API "/tracks/{slug}",                           ACCESS_ANYONE, 200, track_get,               0},

    {"POST",   API "/submissions",                             ACCESS_MEMBER, 202, submission_create,       WITH_SOURCE},
    {"GET",    API "/submissions",                             ACCESS_MEMBER, 200, history_get,             0},
    {"GET",    API "/submissions/{id}",                        ACCESS_ANYONE, 200, submission_get,          0},
    {"GET",    API "/submissions/{id}/events",                 ACCESS_MEMBER, 200, submission_events_get,   0},
    {"POST",   API "/submissions/{id}/cancel",                 ACCESS_MEMBER, 204, submission_cancel,       0},
    {"PUT",    API "/submissions/{id}/publication",            ACCESS_MEMBER, 204, publication_set,         SMALL},
    {"DELETE", API "/submissions/{id}/publication",            ACCESS_MEMBER, 204, publication_delete,      0},
    {"POST",   API "/shares",                                  ACCESS_MEMBER, 201, share_create,            WITH_SOURCE},
    {"GET",    API "/shares/{code}",                           ACCESS_ANYONE, 200, share_get,               0},

    {"GET",    API "/admin/users",                             ACCESS_ADMIN,  200, admin_users_get,         0},
    {"PATCH",  API "/admin/users/{name}",                      ACCESS_ADMIN,  204, admin_user_update,       SMALL},
    {"POST",   API "/admin/users/{name}/reset-link",           ACCESS_ADMIN,  201, admin_reset_link_create, 0},
    {"POST",   API "/admin/invitations",                       ACCESS_ADMIN,  201, admin_invitation_create, 0},
    {"GET",    API "/admin/settings",                          ACCESS_ADMIN,  200, admin_settings_get,      0},
    {"PUT",    API "/admin/settings",                          ACCESS_ADMIN,  200, admin_settings_set,      SMALL},
    {"GET",    API "/admin/queue",                             ACCESS_ADMIN,  200, admin_queue_get,         0},
    {"PUT",    API "/admin/submissions/{id}/disqualification", ACCESS_ADMIN,  204, admin_disqualify,        SMALL},
    {"DELETE", API "/admin/submissions/{id}/disqualification", ACCESS_ADMIN,  204, admin_reinstate,         0},
    {0},
};
// clang-format on

const struct route page_route = {"GET", "/", ACCESS_ANYONE, 200, page_get, 0};
