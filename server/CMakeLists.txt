file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
warpjudge_library(server
  SOURCES ${sources}
  LIBRARIES base db fleet packages protocol PkgConfig::MICROHTTPD PkgConfig::SODIUM
            Threads::Threads)

set(openapi ${PROJECT_SOURCE_DIR}/docs/openapi.json)
file(CREATE_LINK ${openapi} ${WARPJUDGE_SHARE}/openapi.json SYMBOLIC)
install(FILES ${openapi} DESTINATION share/warpjudge)
