warpjudge_library(host SOURCES cutlass.c driver.c gpus.c python.c releases.c toolchain.c
                  LIBRARIES base ${CMAKE_DL_LIBS})

# scripts/find-toolchain builds its own, before there is a build. This one is for the checks.
add_executable(find_toolchain EXCLUDE_FROM_ALL)
warpjudge_configure(find_toolchain SOURCES find_toolchain.c LIBRARIES host)
