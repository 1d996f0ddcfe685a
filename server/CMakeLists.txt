warpjudge_library(server FOLDERS . accounts api boards dispatch events http outbound site
  LIBRARIES base catalogue catalogue_archive checker db fleet protocol PkgConfig::CJOSE PkgConfig::CURL
            PkgConfig::MICROHTTPD PkgConfig::SODIUM Threads::Threads)

set(openapi ${PROJECT_SOURCE_DIR}/docs/openapi.json)
file(CREATE_LINK ${openapi} ${WARPJUDGE_SHARE}/openapi.json SYMBOLIC)
install(FILES ${openapi} DESTINATION share/warpjudge)
