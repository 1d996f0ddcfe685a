// The handlers that the route table names. docs/openapi.json says what each does.
#pragma once

#include "server/request.h"

// monitor.c
route_handler health_get, metrics_get;
// pages.c
route_handler page_get;
// api/sessions.c
route_handler session_get, session_create, session_delete, user_create, token_create;
// api/problems.c
route_handler problems_get, problem_get, leaderboard_get;
// api/submit.c
route_handler submission_create;
// api/submissions.c
route_handler submission_get, submission_events_get;
