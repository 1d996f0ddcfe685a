warpjudge_library(server
  SOURCES dispatch.c hasher.c http.c limiter.c links.c listener.c monitor.c pages.c passwords.c
          request.c result.c router.c routes.c secret.c server.c streams.c submission_view.c
          tracks.c worker.c
          api/account.c api/admin.c api/export.c api/people.c api/problems.c api/sessions.c
          api/shares.c api/submissions.c api/submit.c api/tracks.c
  LIBRARIES base db packages protocol PkgConfig::MICROHTTPD PkgConfig::SODIUM Threads::Threads)

set(openapi ${PROJECT_SOURCE_DIR}/docs/openapi.json)
file(CREATE_LINK ${openapi} ${WARPJUDGE_SHARE}/openapi.json SYMBOLIC)
install(FILES ${openapi} DESTINATION share/warpjudge)
