warpjudge_library(sandbox SOURCES sandbox.c bubblewrap.c cgroup.c choice.c folder.c landlock.c launch.c
                  overrun.c own_time.c stopwatch.c threads.c tree.c LIBRARIES base)
warpjudge_library(sandbox_confine UNSANITIZED SOURCES confine.c filter.c landlock.c privileges.c
                  LIBRARIES base_unsanitized PkgConfig::SECCOMP)
set_property(TARGET sandbox_confine PROPERTY POSITION_INDEPENDENT_CODE ON)

warpjudge_helper(box-init UNSANITIZED SOURCES init.c folder.c program.c threads.c warden.c
                 LIBRARIES sandbox_confine)
add_dependencies(sandbox box-init)
if(WARPJUDGE_SANITIZE)
  target_compile_definitions(sandbox PRIVATE SANDBOX_SANITIZED)
endif()
