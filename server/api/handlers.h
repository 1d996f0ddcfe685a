// The handlers that the route table names. docs/openapi.json says what each does.
#pragma once

#include "server/site/request.h"

// monitor.c
route_handler health_get, metrics_get;
// pages.c
route_handler page_get;
// api/sessions.c
route_handler session_get, session_create, session_delete, user_create, token_create;
// api/sso.c
route_handler sso_begin, sso_finish;
// api/contacts.c
route_handler contact_get, contact_update, address_confirm, password_reset_request,
    own_reset_link_create;
// api/account.c
route_handler tokens_get, token_revoke, password_change, password_reset, account_storage_get,
    account_storage_delete, account_delete;
// api/export.c
route_handler account_export;
// api/people.c
route_handler profile_get, ranking_get;
// api/problems.c
route_handler problems_get, problem_get, leaderboard_get, statistics_get, solutions_get,
    all_problems_get, problem_open_practice;
// api/editorial.c
route_handler editorial_get;
// api/authoring.c
route_handler own_problems_get, own_problem_get, own_problem_remove, archive_get, authors_set;
// api/editing.c
route_handler own_problem_create, draft_change, draft_restore, archive_put;
// api/publishing.c
route_handler verification_start, verification_get, verification_stop, revision_create;
// api/compilations.c
route_handler compilation_create;

// api/submit.c
route_handler submission_create, comparison_create;
// api/submissions.c
route_handler submission_get, submission_events_get, submission_cancel, history_get,
    publication_set, publication_delete;
// api/downloads.c
route_handler standalone_get, ncu_report_get;
// api/shares.c
route_handler share_create, share_get;
// api/tracks.c
route_handler tracks_get, track_get;
// api/admin.c
route_handler admin_users_get, admin_user_update, admin_user_delete, admin_reset_link_create,
    admin_settings_get, admin_settings_set, admin_storage_get, admin_queue_get, admin_drain_set,
    admin_audit_get;
// api/sign_up_links.c
route_handler admin_invitation_create, admin_invitations_get, admin_invitation_revoke;
// api/outbox.c
route_handler admin_outbox_get, admin_outbox_retry;
// api/moderation.c
route_handler disqualification_set, disqualification_delete, admin_submission_delete;
// api/events.c
route_handler events_get, event_get, event_audit_get;
// api/event_changes.c
route_handler event_create, event_update, event_remove, calibration_update;
// api/contests.c
route_handler contest_events_get, scoreboard_get, contest_submissions_get, messages_get,
    question_create, announcement_create, announcement_withdraw, question_answer, contest_reveal,
    contest_open_practice;
// api/entrants.c
route_handler contest_enter, entrants_get, entrant_change, entrant_remove, member_move;
// api/reservations.c
route_handler reservations_get, reservation_remove;
// api/lists.c
route_handler roster_add, candidates_create;
// api/reruns.c
route_handler finals_start, finals_get, finals_discard, rejudge_start, rejudge_get, rejudge_confirm,
    rejudge_discard;
// api/results.c
route_handler results_export;
// api/similar.c
route_handler similar_pairs_get, side_by_side_get;
// api/screens.c
route_handler candidates_get, report_get, playback_get, note_create;
// api/candidates.c
route_handler decision_set, candidate_change, candidate_remove;
// api/invitations.c
route_handler preview_create, solutions_submit, candidate_link_replace, candidate_link_mail,
    candidate_link_revoke;
// api/sitting.c
route_handler sitting_get, sitting_begin, sitting_end, draft_put;
