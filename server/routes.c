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
    {"GET",    API "/tokens",                                  ACCESS_MEMBER, tokens_get,              200, 0},
    {"DELETE", API "/tokens/{id}",                             ACCESS_MEMBER, token_revoke,            204, 0},
    {"PUT",    API "/account/password",                        ACCESS_MEMBER, password_change,         204, SMALL},
    {"GET",    API "/account/export",                          ACCESS_MEMBER, account_export,          200, 0},
    {"DELETE", API "/account",                                 ACCESS_MEMBER, account_delete,          204, SMALL},
    {"POST",   API "/password-resets",                         ACCESS_ANYONE, password_reset,          200, SMALL},

    {"GET",    API "/users/{name}",                            ACCESS_ANYONE, profile_get,             200, 0},
    {"GET",    API "/ranking",                                 ACCESS_ANYONE, ranking_get,             200, 0},
    {"GET",    API "/problems",                                ACCESS_ANYONE, problems_get,            200, 0},
    {"GET",    API "/problems/{slug}",                         ACCESS_ANYONE, problem_get,             200, 0},
    {"GET",    API "/problems/{slug}/leaderboard",             ACCESS_ANYONE, leaderboard_get,         200, 0},
    {"GET",    API "/problems/{slug}/statistics",              ACCESS_ANYONE, statistics_get,          200, 0},
    {"GET",    API "/problems/{slug}/solutions",               ACCESS_ANYONE, solutions_get,           200, 0},
    {"GET",    API "/tracks",                                  ACCESS_ANYONE, tracks_get,              200, 0},
    {"GET",    API "/tracks/{slug}",                           ACCESS_ANYONE, track_get,               200, 0},

    {"POST",   API "/submissions",                             ACCESS_MEMBER, submission_create,       202, WITH_SOURCE},
    {"GET",    API "/submissions",                             ACCESS_MEMBER, history_get,             200, 0},
    {"GET",    API "/submissions/{id}",                        ACCESS_ANYONE, submission_get,          200, 0},
    {"GET",    API "/submissions/{id}/events",                 ACCESS_MEMBER, submission_events_get,   200, 0},
    {"POST",   API "/submissions/{id}/cancel",                 ACCESS_MEMBER, submission_cancel,       204, 0},
    {"PUT",    API "/submissions/{id}/publication",            ACCESS_MEMBER, publication_set,         204, SMALL},
    {"DELETE", API "/submissions/{id}/publication",            ACCESS_MEMBER, publication_delete,      204, 0},
    {"POST",   API "/shares",                                  ACCESS_MEMBER, share_create,            201, WITH_SOURCE},
    {"GET",    API "/shares/{code}",                           ACCESS_ANYONE, share_get,               200, 0},

    {"GET",    API "/admin/users",                             ACCESS_ADMIN,  admin_users_get,         200, 0},
    {"PATCH",  API "/admin/users/{name}",                      ACCESS_ADMIN,  admin_user_update,       204, SMALL},
    {"POST",   API "/admin/users/{name}/reset-link",           ACCESS_ADMIN,  admin_reset_link_create, 201, 0},
    {"POST",   API "/admin/invitations",                       ACCESS_ADMIN,  admin_invitation_create, 201, 0},
    {"GET",    API "/admin/settings",                          ACCESS_ADMIN,  admin_settings_get,      200, 0},
    {"PUT",    API "/admin/settings",                          ACCESS_ADMIN,  admin_settings_set,      200, SMALL},
    {"GET",    API "/admin/queue",                             ACCESS_ADMIN,  admin_queue_get,         200, 0},
    {"PUT",    API "/admin/submissions/{id}/disqualification", ACCESS_ADMIN,  admin_disqualify,        204, SMALL},
    {"DELETE", API "/admin/submissions/{id}/disqualification", ACCESS_ADMIN,  admin_reinstate,         204, 0},
    {0},
};
// clang-format on

const struct route page_route = {"GET", "/", ACCESS_ANYONE, page_get, 200, 0};
