warpjudge_library(server
  SOURCES dispatch.c hasher.c http.c limiter.c listener.c monitor.c pages.c passwords.c request.c
          result.c router.c routes.c secret.c server.c streams.c submission_view.c worker.c
          api/problems.c api/sessions.c api/submit.c api/submissions.c
  LIBRARIES base db packages protocol PkgConfig::MICROHTTPD PkgConfig::SODIUM Threads::Threads)

set(openapi ${PROJECT_SOURCE_DIR}/docs/openapi.json)
file(CREATE_LINK ${openapi} ${WARPJUDGE_SHARE}/openapi.json SYMBOLIC)
install(FILES ${openapi} DESTINATION share/warpjudge)
