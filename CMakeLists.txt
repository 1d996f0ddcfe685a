cmake_minimum_required(VERSION 3.22)
project(warpjudge VERSION 0.1.0 LANGUAGES C)

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
enable_testing()

# scripts/check-includes says which of these may include which.
foreach(folder base protocol catalogue checker sandbox host emulator judge fleet db server cli web tests)
  add_subdirectory(${folder})
endforeach()

include(cmake/package.cmake)
