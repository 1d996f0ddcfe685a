# The pages. Packages are installed into the build tree, without the linters and the test runner,
# so that a build neither needs nor disturbs a developer's web/node_modules.
find_program(NODE NAMES node nodejs REQUIRED)
find_program(NPM npm REQUIRED)

set(manifests ${CMAKE_CURRENT_SOURCE_DIR}/package.json ${CMAKE_CURRENT_SOURCE_DIR}/package-lock.json)
set(packages ${CMAKE_CURRENT_BINARY_DIR}/node_modules)
add_custom_command(
  OUTPUT ${packages}/.package-lock.json
  COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
  COMMAND ${NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS ${manifests}
  COMMENT "Installing the pages' packages"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/* examples/*)
add_custom_command(
  OUTPUT ${WARPJUDGE_SHARE}/web/index.html
  COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${packages}
          ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/build.js ${WARPJUDGE_SHARE}/web
  DEPENDS ${packages}/.package-lock.json ${sources} build.js index.html tsconfig.json
  COMMENT "Building the pages"
  VERBATIM)

add_custom_target(web ALL DEPENDS ${WARPJUDGE_SHARE}/web/index.html)
install(DIRECTORY ${WARPJUDGE_SHARE}/web DESTINATION share/warpjudge)


# The playground's examples, also for `warpjudge play`.
warpjudge_share(${CMAKE_CURRENT_SOURCE_DIR}/examples examples)
