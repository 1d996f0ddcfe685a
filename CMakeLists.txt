cmake_minimum_required(VERSION 3.22)
project(warpjudge VERSION 0.1.0 LANGUAGES C)

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
enable_testing()

# Each folder may include only those before it.
add_subdirectory(base)

add_subdirectory(protocol)

add_subdirectory(package)

add_subdirectory(sandbox)

add_subdirectory(host)

add_subdirectory(judge)

add_subdirectory(fleet)

add_subdirectory(db)

add_subdirectory(server)

add_subdirectory(cli)

add_subdirectory(web)

add_subdirectory(tests)

include(cmake/package.cmake)
