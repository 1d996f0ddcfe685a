warpjudge_library(server
  SOURCES dispatch.c hasher.c http.c http_request.c limiter.c links.c listener.c monitor.c pages.c passwords.c
          proctor.c request.c result.c router.c routes.c rules.c scoring.c secret.c server.c sheet.c
          similarity.c standings.c streams.c submission_view.c tracks.c
          dispatch/advance.c dispatch/claims.c dispatch/describe.c dispatch/flight.c
          dispatch/hosts.c dispatch/placing.c dispatch/remote.c dispatch/roster.c
          addresses.c confirm.c connections.c histogram.c reply_cache.c upkeep.c
          api/account.c api/admin.c api/contests.c api/entrants.c api/event_settings.c api/events.c
          api/export.c api/invitations.c api/people.c api/problems.c api/purpose.c api/reruns.c
          api/results.c api/screens.c api/sessions.c api/shares.c api/similar.c api/sitting.c
          api/downloads.c api/submissions.c api/submit.c api/tracks.c
  LIBRARIES base db fleet packages protocol PkgConfig::MICROHTTPD PkgConfig::SODIUM
            Threads::Threads)

set(openapi ${PROJECT_SOURCE_DIR}/docs/openapi.json)
file(CREATE_LINK ${openapi} ${WARPJUDGE_SHARE}/openapi.json SYMBOLIC)
install(FILES ${openapi} DESTINATION share/warpjudge)
