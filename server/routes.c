#include "server/routes.h"

#include "server/handlers.h"

#define SMALL (16 * KIB)
#define MEDIUM (64 * KIB)
#define WITH_LIST (256 * KIB)
// JSON may spend six bytes on one of source.
#define WITH_SOURCE (6 * SOURCE_MAX_BYTES + SMALL)

// clang-format off
const struct route routes[] = {
    {"GET",    "/healthz",                                     ACCESS_ANYONE,    200, health_get,              0,           NULL},
    {"GET",    "/metrics",                                     ACCESS_ANYONE,    200, metrics_get,             0,           NULL},

    {"GET",    API "/session",                                 ACCESS_ANYONE,    200, session_get,             0,           NULL},
    {"POST",   API "/session",                                 ACCESS_ANYONE,    201, session_create,          SMALL,       NULL},
    {"DELETE", API "/session",                                 ACCESS_MEMBER,    204, session_delete,          0,           NULL},
    {"POST",   API "/users",                                   ACCESS_ANYONE,    201, user_create,             SMALL,       NULL},
    {"POST",   API "/tokens",                                  ACCESS_ANYONE,    201, token_create,            SMALL,       NULL},
    {"GET",    API "/tokens",                                  ACCESS_MEMBER,    200, tokens_get,              0,           NULL},
    {"DELETE", API "/tokens/{id}",                             ACCESS_MEMBER,    204, token_revoke,            0,           NULL},
    {"PUT",    API "/account/password",                        ACCESS_MEMBER,    204, password_change,         SMALL,       NULL},
    {"GET",    API "/account/export",                          ACCESS_MEMBER,    200, account_export,          0,           NULL},
    {"DELETE", API "/account",                                 ACCESS_MEMBER,    204, account_delete,          SMALL,       NULL},
    {"POST",   API "/password-resets",                         ACCESS_ANYONE,    200, password_reset,          SMALL,       NULL},

    {"GET",    API "/users/{name}",                            ACCESS_ANYONE,    200, profile_get,             0,           NULL},
    {"GET",    API "/ranking",                                 ACCESS_ANYONE,    200, ranking_get,             0,           NULL},
    {"GET",    API "/problems",                                ACCESS_ANYONE,    200, problems_get,            0,           NULL},
    {"GET",    API "/problems/{slug}",                         ACCESS_ANYONE,    200, problem_get,             0,           NULL},
    {"GET",    API "/problems/{slug}/leaderboard",             ACCESS_ANYONE,    200, leaderboard_get,         0,           NULL},
    {"GET",    API "/problems/{slug}/statistics",              ACCESS_ANYONE,    200, statistics_get,          0,           NULL},
    {"GET",    API "/problems/{slug}/solutions",               ACCESS_ANYONE,    200, solutions_get,           0,           NULL},
    {"GET",    API "/tracks",                                  ACCESS_ANYONE,    200, tracks_get,              0,           NULL},
    {"GET",    API "/tracks/{slug}",                           ACCESS_ANYONE,    200, track_get,               0,           NULL},

    {"POST",   API "/submissions",                             ACCESS_ENTRANT,   202, submission_create,       WITH_SOURCE, NULL},
    {"GET",    API "/submissions",                             ACCESS_ENTRANT,   200, history_get,             0,           NULL},
    {"GET",    API "/submissions/{id}",                        ACCESS_ANYONE,    200, submission_get,          0,           NULL},
    {"GET",    API "/submissions/{id}/events",                 ACCESS_ENTRANT,   200, submission_events_get,   0,           NULL},
    {"POST",   API "/submissions/{id}/cancel",                 ACCESS_ENTRANT,   204, submission_cancel,       0,           NULL},
    {"PUT",    API "/submissions/{id}/publication",            ACCESS_MEMBER,    204, publication_set,         SMALL,       NULL},
    {"DELETE", API "/submissions/{id}/publication",            ACCESS_MEMBER,    204, publication_delete,      0,           NULL},
    {"POST",   API "/shares",                                  ACCESS_MEMBER,    201, share_create,            WITH_SOURCE, NULL},
    {"GET",    API "/shares/{code}",                           ACCESS_ANYONE,    200, share_get,               0,           NULL},

    {"GET",    API "/admin/users",                             ACCESS_ADMIN,     200, admin_users_get,         0,           NULL},
    {"PATCH",  API "/admin/users/{name}",                      ACCESS_ADMIN,     204, admin_user_update,       SMALL,       "changed an account"},
    {"POST",   API "/admin/users/{name}/reset-link",           ACCESS_ADMIN,     201, admin_reset_link_create, 0,           "made a reset link"},
    {"POST",   API "/admin/invitations",                       ACCESS_ADMIN,     201, admin_invitation_create, 0,           "made an invitation"},
    {"GET",    API "/admin/settings",                          ACCESS_ADMIN,     200, admin_settings_get,      0,           NULL},
    {"PUT",    API "/admin/settings",                          ACCESS_ADMIN,     200, admin_settings_set,      SMALL,       "changed the settings"},
    {"GET",    API "/admin/queue",                             ACCESS_ADMIN,     200, admin_queue_get,         0,           NULL},
    {"PUT",    API "/admin/submissions/{id}/disqualification", ACCESS_ADMIN,     204, admin_disqualify,        SMALL,       "disqualified a submission"},
    {"DELETE", API "/admin/submissions/{id}/disqualification", ACCESS_ADMIN,     204, admin_reinstate,         0,           "reinstated a submission"},
    {"GET",    API "/admin/audit",                             ACCESS_ADMIN,     200, admin_audit_get,         0,           NULL},

    {"GET",    API "/organiser/problems",                      ACCESS_ORGANISER, 200, all_problems_get,        0,           NULL},
    {"PUT",    API "/organiser/problems/{slug}/practice",      ACCESS_ORGANISER, 204, problem_open_practice,   0,           "opened a problem"},
    {"GET",    API "/submissions/{id}/similarity",             ACCESS_REVIEWER,  200, side_by_side_get,        0,           "compared submissions"},

    {"GET",    API "/contests",                                ACCESS_ANYONE,    200, events_get,              0,           NULL},
    {"POST",   API "/contests",                                ACCESS_ORGANISER, 201, event_create,            MEDIUM,      "made a contest"},
    {"GET",    API "/contests/{id}",                           ACCESS_ANYONE,    200, event_get,               0,           NULL},
    {"PATCH",  API "/contests/{id}",                           ACCESS_ORGANISER, 200, event_update,            MEDIUM,      "changed a contest"},
    {"DELETE", API "/contests/{id}",                           ACCESS_ORGANISER, 204, event_remove,            0,           "deleted a contest"},
    {"GET",    API "/contests/{id}/events",                    ACCESS_ANYONE,    200, contest_events_get,      0,           NULL},
    {"GET",    API "/contests/{id}/scoreboard",                ACCESS_ANYONE,    200, scoreboard_get,          0,           NULL},
    {"GET",    API "/contests/{id}/submissions",               ACCESS_MEMBER,    200, contest_submissions_get, 0,           NULL},
    {"POST",   API "/contests/{id}/entry",                     ACCESS_MEMBER,    201, contest_enter,           SMALL,       NULL},
    {"GET",    API "/contests/{id}/entrants",                  ACCESS_REVIEWER,  200, entrants_get,            0,           NULL},
    {"POST",   API "/contests/{id}/roster",                    ACCESS_ORGANISER, 200, roster_add,              WITH_LIST,   "added a roster"},
    {"PATCH",  API "/entrants/{id}",                           ACCESS_ORGANISER, 200, entrant_change,          SMALL,       "changed an entrant"},
    {"DELETE", API "/entrants/{id}",                           ACCESS_ORGANISER, 204, entrant_remove,          0,           "removed an entrant"},
    {"GET",    API "/contests/{id}/messages",                  ACCESS_ANYONE,    200, messages_get,            0,           NULL},
    {"POST",   API "/contests/{id}/announcements",             ACCESS_ORGANISER, 201, announcement_create,     MEDIUM,      "made an announcement"},
    {"POST",   API "/contests/{id}/questions",                 ACCESS_MEMBER,    201, question_create,         MEDIUM,      NULL},
    {"PUT",    API "/questions/{id}/answer",                   ACCESS_ORGANISER, 200, question_answer,         MEDIUM,      "answered a question"},
    {"POST",   API "/contests/{id}/reveal",                    ACCESS_ORGANISER, 200, contest_reveal,          0,           "revealed the results"},
    {"POST",   API "/contests/{id}/practice",                  ACCESS_ORGANISER, 200, contest_open_practice,   0,           "opened practice"},
    {"POST",   API "/contests/{id}/finals",                    ACCESS_ORGANISER, 202, finals_start,            SMALL,       "started the finals"},
    {"GET",    API "/contests/{id}/finals",                    ACCESS_REVIEWER,  200, finals_get,              0,           NULL},
    {"DELETE", API "/contests/{id}/finals",                    ACCESS_ORGANISER, 204, finals_discard,          0,           "discarded the finals"},
    {"GET",    API "/contests/{id}/export",                    ACCESS_REVIEWER,  200, results_export,          0,           "exported the results"},
    {"GET",    API "/contests/{id}/similarity",                ACCESS_REVIEWER,  200, similar_pairs_get,       0,           "viewed similar entries"},
    {"GET",    API "/contests/{id}/audit",                     ACCESS_ORGANISER, 200, event_audit_get,         0,           NULL},
    {"POST",   API "/contests/{id}/rejudge",                   ACCESS_ORGANISER, 202, rejudge_start,           SMALL,       "started a rejudge"},
    {"GET",    API "/contests/{id}/rejudge",                   ACCESS_ORGANISER, 200, rejudge_get,             0,           NULL},
    {"POST",   API "/contests/{id}/rejudge/apply",             ACCESS_ORGANISER, 204, rejudge_confirm,         0,           "applied a rejudge"},
    {"DELETE", API "/contests/{id}/rejudge",                   ACCESS_ORGANISER, 204, rejudge_discard,         0,           "discarded a rejudge"},

    {"GET",    API "/screens",                                 ACCESS_REVIEWER,  200, events_get,              0,           NULL},
    {"POST",   API "/screens",                                 ACCESS_ORGANISER, 201, event_create,            MEDIUM,      "made a screen"},
    {"GET",    API "/screens/{id}",                            ACCESS_REVIEWER,  200, event_get,               0,           NULL},
    {"PATCH",  API "/screens/{id}",                            ACCESS_ORGANISER, 200, event_update,            MEDIUM,      "changed a screen"},
    {"DELETE", API "/screens/{id}",                            ACCESS_ORGANISER, 204, event_remove,            0,           "deleted a screen"},
    {"GET",    API "/screens/{id}/export",                     ACCESS_REVIEWER,  200, results_export,          0,           "exported the results"},
    {"GET",    API "/screens/{id}/similarity",                 ACCESS_REVIEWER,  200, similar_pairs_get,       0,           "viewed similar entries"},
    {"GET",    API "/screens/{id}/audit",                      ACCESS_ORGANISER, 200, event_audit_get,         0,           NULL},
    {"POST",   API "/screens/{id}/rejudge",                    ACCESS_ORGANISER, 202, rejudge_start,           SMALL,       "started a rejudge"},
    {"GET",    API "/screens/{id}/rejudge",                    ACCESS_ORGANISER, 200, rejudge_get,             0,           NULL},
    {"POST",   API "/screens/{id}/rejudge/apply",              ACCESS_ORGANISER, 204, rejudge_confirm,         0,           "applied a rejudge"},
    {"DELETE", API "/screens/{id}/rejudge",                    ACCESS_ORGANISER, 204, rejudge_discard,         0,           "discarded a rejudge"},
    {"POST",   API "/screens/{id}/candidates",                 ACCESS_ORGANISER, 201, candidates_create,       WITH_LIST,   "invited candidates"},
    {"GET",    API "/screens/{id}/candidates",                 ACCESS_REVIEWER,  200, candidates_get,          0,           NULL},
    {"POST",   API "/screens/{id}/previews",                   ACCESS_REVIEWER,  201, preview_create,          0,           "made a preview"},
    {"GET",    API "/candidates/{id}",                         ACCESS_REVIEWER,  200, report_get,              0,           "viewed a report"},
    {"PATCH",  API "/candidates/{id}",                         ACCESS_ORGANISER, 204, candidate_change,        SMALL,       "changed a candidate's time"},
    {"DELETE", API "/candidates/{id}",                         ACCESS_ORGANISER, 204, candidate_remove,        0,           "erased a candidate"},
    {"POST",   API "/candidates/{id}/link",                    ACCESS_ORGANISER, 201, candidate_link_replace,  0,           "replaced a link"},
    {"DELETE", API "/candidates/{id}/link",                    ACCESS_ORGANISER, 204, candidate_link_revoke,   0,           "revoked a link"},
    {"POST",   API "/candidates/{id}/notes",                   ACCESS_REVIEWER,  201, note_create,             MEDIUM,      "added a note"},
    {"GET",    API "/candidates/{id}/playback",                ACCESS_REVIEWER,  200, playback_get,            0,           "viewed a playback"},

    {"GET",    API "/candidate",                               ACCESS_CANDIDATE, 200, sitting_get,             0,           NULL},
    {"POST",   API "/candidate/start",                         ACCESS_CANDIDATE, 200, sitting_begin,           0,           NULL},
    {"POST",   API "/candidate/finish",                        ACCESS_CANDIDATE, 200, sitting_end,             0,           NULL},
    {"PUT",    API "/candidate/drafts/{slug}",                 ACCESS_CANDIDATE, 200, draft_put,               WITH_SOURCE, NULL},
    {0},
};
// clang-format on

const struct route page_route = {"GET", "/", ACCESS_ANYONE, 200, page_get, 0, NULL};
